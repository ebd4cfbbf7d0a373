package dev.replicheck.testkit.internal.search;

import dev.replicheck.testkit.internal.explore.Route;
import dev.replicheck.testkit.internal.explore.RouteStep;
import dev.replicheck.testkit.internal.explore.RunSpec;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.Gauge.Place;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Makes a new run from a {@link Visit}. It changes only the exploration in which the visit lies, and need not keep the
 * steps valid: the run leaves out those that the spec could not have drawn.
 */
final class Mutation {
    private static final int MOST_LAPS = 64;
    private static final int MOST_ADDED_STEPS = 2_000;
    private static final long USUAL_LATENCY = 120 * Times.MILLISECOND;

    private final Visit visit;
    private final Place place;
    private final RandomGenerator random;
    private final List<RouteStep> earlier;
    private final List<RouteStep> steps;
    private final boolean faultsKeepTheirMoments;
    private long seed;

    /** When the steps have had their effect, so that others can follow. */
    private long end;

    Mutation(Visit visit, RandomGenerator random) {
        this.visit = visit;
        this.random = random;
        place = visit.place();
        earlier = visit.steps().stream()
                .filter(it -> it.exploration() < place.exploration())
                .toList();
        steps = new ArrayList<>(here(visit.steps()));
        faultsKeepTheirMoments = random.nextBoolean();
        seed = visit.seed();
        end = place.time();
    }

    /**
     * Returns the run.
     *
     * @param boldness from 0 to 1: how likely the way is to be changed, and not just gone on from
     * @param others gives a visit to splice with
     */
    RunSpec make(double boldness, Supplier<Visit> others) {
        if (chance(mayHaveStepsUnderWay() ? 0.45 : 0.2 * boldness)) {
            backOff();
        }
        if (chance(0.25 * boldness)) {
            calm();
        }
        double lateness = (double) end / Math.max(1, place.span());
        if (chance(0.1 * boldness + 0.6 * lateness * lateness)) {
            hurry();
        } else if (chance(0.25 * boldness)) {
            delay();
        }
        if (chance(0.25)) {
            repeat();
        } else if (chance(0.1 * boldness)) {
            splice(others.get());
        } else if (chance(0.15 * boldness) || end >= place.span()) {
            edit();
        } else if (chance(0.05 * boldness)) {
            reseed();
        } else if (chance(0.7 - 0.4 * boldness)) {
            tryAnother();
        }
        if (chance(0.2)) {
            end += upTo(Math.max(0, place.span() - end) / 2, 300);
        }
        steps.sort(Comparator.comparingLong(RouteStep::time));
        List<String> focus = Stream.of(place.subject(), place.host())
                .filter(it -> !it.isEmpty())
                .toList();
        List<RouteStep> all = Stream.concat(earlier.stream(), steps.stream()).toList();
        long from = rounded(end) + Times.MICROSECOND;
        long until = from + upTo(place.span(), 50);
        return RunSpec.following(
                seed, new Route(all, place.exploration(), from, until, chance(0.9), random.nextLong(), focus));
    }

    /** Whether the last step may have come after the one that led to the visit, and not yet have arrived. */
    private boolean mayHaveStepsUnderWay() {
        return steps.size() > 1
                && steps.get(steps.size() - 1).time() < end
                && steps.get(steps.size() - 2).time() > end - USUAL_LATENCY;
    }

    /** Drops the last steps. A step takes time to show, and those that came meanwhile may be about to undo it. */
    private void backOff() {
        do {
            if (!steps.isEmpty()) {
                steps.remove(steps.size() - 1);
            }
        } while (chance(0.5));
    }

    /** Drops the faults on the way, which have mostly not helped and have used up the downtime budget. */
    private void calm() {
        if (steps.removeIf(RouteStep::isFault)) {
            retime(time -> time);
        }
    }

    /** Gets there sooner, to leave time for more: skips a stretch, or takes the steps faster. */
    private void hurry() {
        if (random.nextBoolean()) {
            double factor = random.nextDouble(0.3, 0.9);
            long last = steps.isEmpty() ? 0 : steps.get(steps.size() - 1).time();
            retime(time -> (long) (Math.min(time, last) * factor) + Math.max(0, time - last));
        } else {
            long length = (long) (random.nextDouble() * end);
            long from = random.nextBoolean() ? 0 : random.nextLong(end - length + 1);
            steps.removeIf(step -> step.time() >= from && step.time() < from + length);
            retime(time -> time < from ? time : Math.max(from, time - length));
        }
    }

    /** Gets there later. Timers have then run on, and the downtime budget allows longer faults. */
    private void delay() {
        long length = random.nextLong(Math.max(0, place.span() - end) + 1);
        retime(time -> time + length);
    }

    /** Does again and again what led to the last value of the gauge, or just the last steps, in the same rhythm. */
    private void repeat() {
        Place previous = visit.previous();
        boolean byGauge = previous != null && previous.exploration() == place.exploration() && random.nextBoolean();
        int length = byGauge && previous != null ? steps.size() + earlier.size() - previous.steps() : (int) upTo(6, 6);
        int first = Math.max(0, steps.size() - Math.max(1, length));
        List<RouteStep> lap = List.copyOf(steps.subList(first, steps.size()));
        if (lap.isEmpty()) {
            return;
        }
        long period = lap.get(lap.size() - 1).time()
                - (first == 0 ? 0 : steps.get(first - 1).time());
        period = chance(0.6)
                ? Math.max(Times.MICROSECOND, period)
                : end - lap.get(0).time() + upTo(place.span() / 20, 100);
        // One argument varies and the others stay, as in giving the same thing to one player after another.
        boolean sameArguments = random.nextBoolean();
        int varied = random.nextInt(Integer.MAX_VALUE);
        long laps = Math.min(upTo(MOST_LAPS, MOST_LAPS), MOST_ADDED_STEPS / lap.size());
        for (int number = 1; number <= laps && end + period < place.span(); number++) {
            for (RouteStep step : lap) {
                steps.add(moved(sameArguments ? step : redrawn(step, varied), step.time() + number * period));
            }
            end += period;
        }
    }

    /** Takes the last action once more with other arguments, since the next stage is often of the same kind. */
    private void tryAnother() {
        RouteStep last = steps.stream()
                .filter(it -> !it.isFault())
                .reduce((one, next) -> next)
                .orElse(null);
        if (last != null) {
            end += upTo(USUAL_LATENCY / 2, 50);
            steps.add(moved(last.withDraws(List.of()), end));
            end += random.nextBoolean() ? 0 : USUAL_LATENCY / 2;
        }
    }

    /** Joins the steps that led to another cell to these: side by side, or the last of them afterwards. */
    private void splice(Visit other) {
        List<RouteStep> theirs = here(other.steps());
        if (theirs.isEmpty()) {
            return;
        }
        boolean afterwards = chance(0.7);
        theirs = theirs.subList(
                afterwards ? theirs.size() - (int) upTo(theirs.size(), theirs.size()) : 0, theirs.size());
        long shift = afterwards ? end + Times.MILLISECOND - theirs.get(0).time() : 0;
        theirs.stream().limit(MOST_ADDED_STEPS).forEach(step -> steps.add(moved(step, step.time() + shift)));
        end = Math.max(end, Math.min(place.span(), other.place().time() + shift));
    }

    /** Changes a few steps on the way, mostly late ones, and keeps those that follow. */
    private void edit() {
        retime(time -> time);
        for (long left = upTo(8, 8); left > 0 && !steps.isEmpty(); left--) {
            int index = random.nextBoolean()
                    ? random.nextInt(steps.size())
                    : steps.size() - (int) upTo(steps.size(), steps.size());
            RouteStep step = steps.get(index);
            long nearby = Math.max(0, step.time() + (random.nextBoolean() ? 1 : -1) * upTo(place.span() / 10, 1_000));
            switch (random.nextInt(5)) {
                case 0 -> steps.remove(index);
                case 1 -> steps.set(index, redrawn(step, random.nextInt(Integer.MAX_VALUE)));
                case 2 -> steps.set(index, step.at(rounded(nearby)));
                case 3 -> steps.add(index, moved(steps.get(random.nextInt(steps.size())), nearby));
                default -> steps.removeIf(it -> it.name().equals(step.name()) && chance(0.7));
            }
        }
    }

    /** Takes the same steps with other noise and another shape. */
    private void reseed() {
        seed = random.nextLong();
        retime(time -> time);
    }

    private void retime(LongUnaryOperator change) {
        steps.replaceAll(step -> moved(step, change.applyAsLong(step.time())));
        end = change.applyAsLong(end);
    }

    /** Actions go by the clock, so that they keep their order when the moments move. */
    private RouteStep moved(RouteStep step, long time) {
        return step.isFault() && faultsKeepTheirMoments ? step.near(rounded(time)) : step.at(rounded(time));
    }

    private RouteStep redrawn(RouteStep step, int which) {
        List<Long> draws = new ArrayList<>(step.draws());
        if (!draws.isEmpty()) {
            int index = which % draws.size();
            draws.set(index, chance(0.7) ? RouteStep.REDRAW : draws.get(index) + (random.nextBoolean() ? 1 : -1));
        }
        return step.withDraws(draws);
    }

    private List<RouteStep> here(List<RouteStep> all) {
        return all.stream()
                .filter(it -> it.exploration() == place.exploration())
                .toList();
    }

    /** From {@code most / ratio} to {@code most}, uniform in the logarithm. */
    private long upTo(long most, long ratio) {
        return Math.round(most / StrictMath.pow((double) ratio, random.nextDouble()));
    }

    /** So that plans read well. */
    private static long rounded(long time) {
        return time - time % Times.MICROSECOND;
    }

    private boolean chance(double probability) {
        return random.nextDouble() < probability;
    }
}
