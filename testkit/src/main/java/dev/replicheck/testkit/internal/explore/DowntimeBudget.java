package dev.replicheck.testkit.internal.explore;

import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Coverage;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;

/**
 * Keeps the faults that a seed draws from leaving no time for work. Times count from the start of the exploration.
 *
 * <p>Downtime is the time in which any fault lasts or the system is still recovering from one, as its {@link FaultCost} has
 * it. Time that is down already costs nothing more, so brief faults pile up inside an outage, and a few long ones: more
 * would hinder each other's recovery. A strike may add downtime only on three terms, and is shortened or refused to
 * meet them:
 *
 * <ul>
 *   <li>The downtime so far is within a share of the time so far. So each outage is followed by work in proportion.
 *   <li>All the downtime is within a larger share of the whole exploration. What would outlast the exploration counts
 *       up to its end, so even a short one gets long faults, late.
 *   <li>During a lead-in, which outlasts the first action, only brief outages begin, so that a long one finds something to break.
 * </ul>
 *
 * <p>On those terms alone the costliest faults, such as a worker's crash, would be crowded out by cheap ones, and would
 * never come early in a short exploration. Yet a trade that can be made only once is made early. So some seeds have a
 * <i>wildcard</i>: one strike of one costly kind that is allowed whatever it costs, soon after the first action.
 *
 * <p>Brief faults can hold up the first calls for as long as the lead-in lasts. If an outage to the end then follows, nothing
 * ever takes effect. So most seeds are <i>patient</i>: their lead-in, and any such wildcard, wait until a call has run.
 *
 * <p>Each seed has its own harshness, which sets both shares. Asking for a fault more often than usual raises it. The
 * budget shapes only what is drawn: a plan replays as it is, and sweeps and injected faults know nothing of it.
 */
final class DowntimeBudget {
    static final long UNLIMITED = Long.MAX_VALUE;

    private static final Bounds SHARE_SO_FAR = new Bounds(0.2, 0.5);
    private static final Bounds SHARE_OF_WHOLE = new Bounds(0.35, 0.6);

    /** Lets a lost lease fit into half a minute. A cluster can afford it, since calls wait out most of its outages. */
    private static final Bounds SHARE_OF_WHOLE_WITH_LEASES = new Bounds(0.5, 0.7);

    private static final Bounds LEAD_IN_SHARE = new Bounds(0.05, 0.35);
    private static final long LONGEST_SPAN_FOR_LEAD_IN = 30 * Times.SECOND;
    private static final long BRIEF = 2 * Times.SECOND;
    private static final int MOST_LONG_FAULTS_AT_ONCE = 4;

    /** The time that the first action is given to take effect, and the downtime that is allowed before any is earned. */
    private static final long LONGEST_GRACE = Times.SECOND / 2;

    private static final double SHARE_WITH_WILDCARD = 0.4;
    private static final double SHARE_WITH_PATIENCE = 0.9;

    private record Bounds(double low, double high) {
        double at(double fraction) {
            return low + (high - low) * fraction;
        }
    }

    private final SlowReplacements replacements;
    private final long span;
    private final double shareSoFar;
    private final long mostDowntime;
    private final long leadIn;
    private final long grace;
    private final int mostLongFaults;
    private final boolean sparesFirstChoosyStrike;
    private final Map<String, FaultCost> learned = new HashMap<>();
    private final long wildcardDelay;
    private final long patientUntil;
    private final Coverage coverage;
    private final Set<String> mayPlayWildcard = new HashSet<>();
    private long wildcardFrom = Long.MAX_VALUE;
    private long firstWorkDone;
    private long booked;
    private long downUntil;
    private int longFaultsInOutage;

    /** The {@code harshest} budget that a seed can have is for a run that must repeat the steps of others. */
    DowntimeBudget(
            List<StepSource> sources,
            long span,
            SlowReplacements replacements,
            Coverage coverage,
            RandomGenerator random,
            boolean harshest) {
        this.span = span;
        this.coverage = coverage;
        this.replacements = replacements;
        double urgency = sources.stream()
                .filter(it -> !it.cost().isNone())
                .mapToDouble(StepSource::urgency)
                .reduce(1, Math::max);
        double drawn = harshest ? 1 : random.nextDouble();
        double harshness = 1 - (1 - drawn * drawn) / urgency;
        shareSoFar = SHARE_SO_FAR.at(harshness);
        mostDowntime =
                (long) ((replacements.isEmpty() ? SHARE_OF_WHOLE : SHARE_OF_WHOLE_WITH_LEASES).at(harshness) * span);
        leadIn = (long)
                (LEAD_IN_SHARE.at(harshest ? 0 : random.nextDouble()) * Math.min(span, LONGEST_SPAN_FOR_LEAD_IN));
        grace = Math.min(LONGEST_GRACE, span / 10);
        // The actions may be waiting for a fault, so faults wait for them only so long.
        firstWorkDone =
                sources.stream().allMatch(StepSource::isFault) ? 0 : Math.min(span, LONGEST_SPAN_FOR_LEAD_IN) / 2;
        mostLongFaults = harshest ? MOST_LONG_FAULTS_AT_ONCE : 1 + random.nextInt(MOST_LONG_FAULTS_AT_ONCE);
        sparesFirstChoosyStrike = harshest || random.nextBoolean();
        List<StepSource> costly =
                sources.stream().filter(it -> leastCost(it) > BRIEF).toList();
        for (StepSource source : harshest ? costly : drawWildcard(costly, random)) {
            mayPlayWildcard.add(source.name());
        }
        // Cubed, so that half come in the first eighth of the time that is left for them.
        wildcardDelay = harshest ? 0 : (long) (StrictMath.pow(random.nextDouble(), 3) * span / 2);
        patientUntil = !harshest && random.nextDouble() < SHARE_WITH_PATIENCE ? span / 4 * 3 : 0;
    }

    /** The costlier a kind is, the less room it finds otherwise, and the likelier it is to get the wildcard. */
    private List<StepSource> drawWildcard(List<StepSource> costly, RandomGenerator random) {
        ToDoubleFunction<StepSource> weight = source -> StrictMath.pow((double) leastCost(source), 3);
        double left = random.nextDouble()
                / SHARE_WITH_WILDCARD
                * costly.stream().mapToDouble(weight).sum();
        for (StepSource source : costly) {
            left -= weight.applyAsDouble(source);
            if (left < 0) {
                return List.of(source);
            }
        }
        return List.of();
    }

    boolean holdsWildcard(StepSource source, long now) {
        return !mayPlayWildcard.isEmpty()
                && now >= wildcardFrom
                && mayPlayWildcard.contains(source.name())
                && !(awaitsFirstCall(now) && leastCost(source) >= span - now);
    }

    private boolean awaitsFirstCall(long now) {
        return now < patientUntil && coverage.total(Coverage.Kind.RAN) == 0 && coverage.total(Coverage.Kind.CALLED) > 0;
    }

    private long leastCost(StepSource source) {
        FaultCost cost = learned.getOrDefault(source.name(), source.cost());
        return Math.max(cost.least(), cost.crashesAnyHost() ? replacements.longestFor(source) : 0);
    }

    /** The longest that a step of this source may last if it fires now, or a negative number if it must wait. */
    long longestStrike(StepSource source, long now, boolean isFirst) {
        FaultCost cost = learned.getOrDefault(source.name(), source.cost());
        // A fault that waits for a moment or a condition may get only one chance, and early.
        if (cost.isNone() || (isFirst && source.isChoosy() && sparesFirstChoosyStrike)) {
            return UNLIMITED;
        }
        long room = room(now);
        if (room >= span - now) {
            return UNLIMITED;
        }
        long least = leastCost(source);
        room = holdsWildcard(source, now) ? Math.max(room, least) : room;
        boolean mayBeLong = cost.isUnknown() && now < firstWorkDone;
        return least > room || mayBeLong ? -1 : roundDown(room - cost.recovery());
    }

    /**
     * Charges for a step that has just fired.
     *
     * @param length the time until its last undoing, or 0
     * @param replacing the time until a host that it crashed is replaced, or 0
     */
    void charge(StepSource source, long now, long length, long replacing) {
        if (!source.isFault()) {
            firstWorkDone = Math.min(firstWorkDone, now + grace);
            wildcardFrom = Math.min(wildcardFrom, now + wildcardDelay);
        }
        FaultCost cost = source.cost();
        if (cost.isNone()) {
            return;
        }
        long downtime = Math.max(replacing, Math.min(length, span) + cost.recovery());
        if (cost.isUnknown()) {
            learn(source, downtime);
        } else {
            downtime = Math.max(downtime, cost.least());
        }
        if (holdsWildcard(source, now) && downtime >= leastCost(source)) {
            mayPlayWildcard.clear();
        }
        longFaultsInOutage = (now < downUntil ? longFaultsInOutage : 0) + (downtime > BRIEF ? 1 : 0);
        long end = now + Math.min(downtime, span - now);
        booked += Math.max(0, end - Math.max(now, downUntil));
        downUntil = Math.max(downUntil, end);
    }

    /** How long from now the system may be down. */
    private long room(long now) {
        long stillDown = Math.max(0, downUntil - now);
        boolean inDebt = booked - stillDown > shareSoFar * now + grace;
        long room = stillDown + (inDebt ? 0 : Math.max(0, mostDowntime - booked));
        if (now < Math.max(leadIn, firstWorkDone) || awaitsFirstCall(now)) {
            return Math.min(room, Math.min(BRIEF, span / 10));
        }
        return stillDown > 0 && longFaultsInOutage >= mostLongFaults ? Math.min(room, BRIEF) : room;
    }

    /** To tenths of a second, or else to milliseconds, so that plans read well. */
    private static long roundDown(long nanos) {
        return nanos - nanos % (nanos >= Times.SECOND ? Times.SECOND / 10 : Times.MILLISECOND);
    }

    /** A user's fault is free until a strike of it has lasted, and then costs at least what the shortest such did. */
    private void learn(StepSource source, long downtime) {
        learned.merge(
                source.name(),
                new FaultCost(downtime, 0, false),
                (known, seen) -> known.isNone() || (downtime > 0 && downtime < known.least()) ? seen : known);
    }
}
