package dev.replicheck.testkit.internal.explore;

import dev.replicheck.simnet.Host;
import dev.replicheck.simnet.internal.scheduler.Scheduler;
import dev.replicheck.testkit.internal.plan.Times;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Draws a seed's steps: which actions and faults fire, when, and at what.
 *
 * <p><b>Drawn.</b> The {@link SwarmConfiguration} picks the seed's sources and their rates. Each source earns steps at its rate, at
 * random times. It takes some at once, and saves the rest as credit.
 *
 * <p><b>Aimed.</b> Credit is spent on moments. Every kind of moment gets an equal share, so a rare kind is struck at
 * most of its occurrences and a tick seldom. A step also opens a pursuit: for a while, the first moment of each kind
 * that concerns the same things is likely to be struck too, if need be on borrowed credit. That is what lines up two or
 * three coincidences. Since each step is a moment too, a mix of many kinds would spend all its credit in one avalanche,
 * so only a few faults are aimed at any one millisecond.
 *
 * <p><b>Budgeted.</b> Last, the {@link DowntimeBudget} may shorten a fault or refuse it. An aimed step that is refused,
 * or finds no target, gets its credit back.
 */
final class SeededSteps implements Exploration.Director {
    private static final int MOST_CREDIT = 3;
    private static final int MOST_DEBT = 6;
    private static final long BORROWED_NANOS = 5 * Times.SECOND;
    private static final long RARE_NANOS = 300 * Times.MILLISECOND;
    private static final double MOST_LIKELY = 0.5;
    private static final double WHEN_DUE = 0.25;
    private static final double ON_THE_DOT = 0.7;
    private static final long SHORTEST_OFFSET = 50 * Times.MICROSECOND;
    private static final long LONGEST_OFFSET = 50 * Times.MILLISECOND;
    private static final long PURSUIT_NANOS = Times.SECOND;
    private static final int MOST_PURSUITS = 6;
    private static final int DEEPEST_PURSUIT = 3;
    private static final double ANOTHER_OPENING_STEP = 0.6;
    private static final long BURST_NANOS = Times.MILLISECOND;
    private static final int MOST_FAULTS_IN_BURST = 4;

    /** Runs a step that was drawn. */
    interface Firing {
        /** Returns null if it was refused or dropped. */
        @Nullable
        LiveStep fire(StepSource source, StepDraws draws, @Nullable Occurrence aim);

        /** Whether the seed has set a strike of this source aside, to be made at one of the next moments. */
        boolean isDue(StepSource source, long now);
    }

    /** A source and its state in this run. */
    private static final class Account {
        final StepSource source;
        final RandomGenerator random;
        final double gap;
        final double aim;
        final double mostDebt;
        final int kindsAimedAt;
        final long taste;
        int credit;

        Account(StepSource source, SwarmConfiguration swarm) {
            this.source = source;
            random = swarm.random("steps of " + source.name());
            gap = swarm.gap(source);
            aim = swarm.aim(source);
            mostDebt = Math.min(MOST_DEBT, Math.max(1, BORROWED_NANOS / gap));
            kindsAimedAt = source.moments().size();
            taste = swarm.taste(source);
            credit = aim > 0 ? 1 : 0;
        }
    }

    /** A kind of moment: how often it has come, and how much each account likes it. */
    private static final class Kind {
        final double[] likings;
        int count;

        Kind(double[] likings) {
            this.likings = likings;
        }
    }

    /** What a step concerned, and which kinds of moment have concerned the same since. */
    private static final class Pursuit {
        final List<String> focus;
        final long until;
        final int depth;
        final BitSet kindsSeen = new BitSet();

        Pursuit(List<String> focus, long until, int depth) {
            this.focus = focus;
            this.until = until;
            this.depth = depth;
        }

        /** Notes a moment, and says whether it is the first of its kind to concern the same things. */
        boolean isNews(int kind, String subject, @Nullable String host) {
            // Of the moments that steps announce, which have no subject, only that of the step that opened it counts.
            boolean news = subject.isEmpty()
                    ? kindsSeen.isEmpty()
                    : !kindsSeen.get(kind)
                            && (focus.isEmpty() || focus.contains(subject) || (host != null && focus.contains(host)));
            if (news) {
                kindsSeen.set(kind);
            }
            return news;
        }
    }

    private final Exploration exploration;
    private final boolean aimed;
    private final SwarmConfiguration swarm;
    private final Firing firing;
    private final RandomGenerator random;
    private final Account[] accounts;
    private final List<Kind> kinds = new ArrayList<>();
    private final List<Pursuit> pursuits = new ArrayList<>();
    private int firstAsked;
    private long burstBegan;
    private int faultsInBurst;
    private boolean drawing;

    SeededSteps(Exploration exploration, SwarmConfiguration swarm, Firing firing) {
        this.exploration = exploration;
        this.swarm = swarm;
        this.firing = firing;
        aimed = swarm.isAimed();
        random = swarm.random("aim");
        firstAsked = random.nextInt(1 + swarm.enabled().size());
        accounts = new Account[swarm.enabled().size()];
        Arrays.setAll(accounts, i -> new Account(swarm.enabled().get(i), swarm));
    }

    @Override
    public void begin() {
        drawing = true;
        for (Account account : accounts) {
            scheduleEarning(account);
        }
    }

    /** Begins in mid-run, as if a step had just concerned these things, and mostly with a step at them soon. */
    void beginWith(List<String> focus) {
        begin();
        long now = exploration.elapsed();
        pursuits.add(new Pursuit(focus, now + PURSUIT_NANOS, 1));
        while (accounts.length > 0 && random.nextDouble() < ANOTHER_OPENING_STEP) {
            Account account = accounts[random.nextInt(accounts.length)];
            long offset = new StepDraws.AtRandom(random, focus).span(SHORTEST_OFFSET, PURSUIT_NANOS);
            if (account.source.mayFollow(null)) {
                exploration.at(now + offset, () -> fire(account, null, focus, 1));
            }
        }
    }

    void stop() {
        drawing = false;
    }

    private void scheduleEarning(Account account) {
        long micros = (long) (account.random.nextExponential() * account.gap / Times.MICROSECOND) + 1;
        exploration.at(
                Scheduler.plus(exploration.elapsed(), Math.min(micros, Long.MAX_VALUE / 2000) * Times.MICROSECOND),
                () -> {
                    scheduleEarning(account);
                    if (account.credit < MOST_CREDIT && account.random.nextDouble() < account.aim) {
                        account.credit++;
                    } else if (!aimed || account.kindsAimedAt == 0) {
                        fire(account, null, List.of(), 0);
                    }
                });
    }

    @Override
    public void reached(Occurrence occurrence) {
        if (!aimed) {
            return;
        }
        if (occurrence.kindNumber() == kinds.size()) {
            double[] likings = new double[accounts.length];
            Arrays.setAll(likings, i -> swarm.liking(accounts[i].source, accounts[i].taste, occurrence.kind()));
            kinds.add(new Kind(likings));
        }
        Kind kind = kinds.get(occurrence.kindNumber());
        Host current = exploration.run().world().currentHost();
        String host = current == null ? null : current.name();
        long now = occurrence.time();
        Pursuit pursuit = pursuitOf(occurrence.kindNumber(), occurrence.subject(), host, now);
        double kindGap = (now + Times.SECOND / 2.0) / ++kind.count;
        if (!drawing) {
            return;
        }
        if (now > burstBegan + BURST_NANOS) {
            burstBegan = now;
            faultsInBurst = 0;
        }
        // Those asked first can use up the burst, so they take turns.
        firstAsked++;
        for (int asked = 0; asked < accounts.length; asked++) {
            int i = (firstAsked + asked) % accounts.length;
            Account account = accounts[i];
            if (kind.likings[i] == 0 || (faultsInBurst >= MOST_FAULTS_IN_BURST && account.source.isFault())) {
                continue;
            }
            if (pursuit != null && random.nextDouble() < chanceInPursuit(account, kindGap)) {
                aim(account, occurrence, host, pursuit.focus, pursuit.depth);
            } else if (firing.isDue(account.source, now) && random.nextDouble() < WHEN_DUE) {
                aim(account, occurrence, host, List.of(), 0);
            } else if (account.credit > 0 && random.nextDouble() < chanceOnItsOwn(account, kind.likings[i], kindGap)) {
                aim(account, occurrence, host, List.of(), 0);
            }
        }
    }

    /** A moment that comes all the time is no consequence of the step, and an account in debt holds back. */
    private double chanceInPursuit(Account account, double kindGap) {
        double rarity = Math.min(1, kindGap / RARE_NANOS);
        double means = Math.min(1, 1 + account.credit / account.mostDebt);
        return swarm.pursuit() * rarity * means;
    }

    private double chanceOnItsOwn(Account account, double liking, double kindGap) {
        int rivals = account.kindsAimedAt == 0 ? kinds.size() : account.kindsAimedAt;
        return Math.min(MOST_LIKELY, liking * account.aim * kindGap / (rivals * account.gap));
    }

    /** The newest pursuit that this moment is news to. */
    private @Nullable Pursuit pursuitOf(int kind, String subject, @Nullable String host, long now) {
        while (!pursuits.isEmpty() && pursuits.get(0).until < now) {
            pursuits.remove(0);
        }
        Pursuit newest = null;
        for (int i = 0, count = pursuits.size(); i < count; i++) {
            Pursuit pursuit = pursuits.get(i);
            newest = pursuit.isNews(kind, subject, host) ? pursuit : newest;
        }
        return newest;
    }

    private void aim(Account account, Occurrence occurrence, @Nullable String host, List<String> inherited, int depth) {
        List<String> focus =
                new ArrayList<>(occurrence.subject().isEmpty() ? inherited : List.of(occurrence.subject()));
        if (host != null) {
            focus.add(host);
        }
        long offset = random.nextDouble() < ON_THE_DOT
                ? 0
                : new StepDraws.AtRandom(random, focus).span(SHORTEST_OFFSET, LONGEST_OFFSET);
        int faults = account.source.isFault() ? 1 : 0;
        account.credit--;
        faultsInBurst += faults;
        exploration.at(occurrence.time() + offset, () -> {
            if (!fire(account, occurrence, focus, depth)) {
                account.credit++;
                faultsInBurst = Math.max(0, faultsInBurst - faults);
            }
        });
    }

    private boolean fire(Account account, @Nullable Occurrence aim, List<String> focus, int depth) {
        LiveStep step =
                drawing ? firing.fire(account.source, new StepDraws.AtRandom(account.random, focus), aim) : null;
        if (step == null) {
            return false;
        }
        // A busy source opens about one pursuit a second, or it would draw all credit to its own moments.
        boolean pursued = aimed
                && depth < DEEPEST_PURSUIT
                && (account.source.isFault() || depth > 0 || random.nextDouble() < account.gap / PURSUIT_NANOS);
        if (pursued) {
            if (pursuits.size() == MOST_PURSUITS) {
                pursuits.remove(0);
            }
            List<String> concerned = step.targets().isEmpty() ? focus : step.targets();
            pursuits.add(new Pursuit(concerned, exploration.elapsed() + PURSUIT_NANOS, depth + 1));
        }
        exploration.announce(account.source);
        return true;
    }
}
