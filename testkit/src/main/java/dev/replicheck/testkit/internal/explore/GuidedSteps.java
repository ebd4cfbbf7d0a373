package dev.replicheck.testkit.internal.explore;

import dev.replicheck.simnet.Host;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.plan.Trigger;
import dev.replicheck.testkit.internal.run.Gauge;
import dev.replicheck.testkit.internal.run.Gauges;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The steps of a guided search's run, and the {@link Trail} that they leave.
 *
 * <p>With no {@link Route} they are just those of the seed. A route's steps pass the same tests as drawn ones do:
 * precondition, hosts, moments, {@code atMost} and the downtime budget of the harshest seed. Nor may they come much faster than a
 * seed's could. One that fails a test is left out.
 */
final class GuidedSteps {
    /** The busiest seeds take steps at three times the declared rate, and some more by chance or on credit. */
    private static final int MOST_TIMES_THE_RATE = 4;

    private static final int MOST_AHEAD_OF_THE_RATE = 10;
    private static final long SHORTEST_SPACING = 30 * Times.MILLISECOND;
    private static final long LONGEST_SPACING = 300 * Times.MILLISECOND;

    private static final Gauge.Topic MOMENTS = Gauge.Family.EVENTS.about("moments");

    private final @Nullable Route route;
    private final List<RouteStep> taken = new ArrayList<>();
    private int underWay;
    private boolean stale;

    GuidedSteps(@Nullable Route route) {
        this.route = route;
    }

    Trail trail(Gauges gauges) {
        return new Trail(taken, gauges.all(), stale);
    }

    /** How long an exploration lasts, of the span that the spec gives it. */
    long length(Exploration exploration, long span) {
        return route != null && route.scouts() && route.exploration() == exploration.index()
                ? Math.min(span, route.until())
                : span;
    }

    Exploration.Director direct(Exploration exploration, long span) {
        return new Director(exploration, span);
    }

    private final class Director implements Exploration.Director, SeededSteps.Firing {
        private final Exploration exploration;
        private final long span;
        private final Gauges gauges;
        private final BudgetedSteps budgeted;
        private final Triggers triggers;
        private final SwarmConfiguration swarm;
        private final SeededSteps drawn;

        /** The least time between drawn actions. With room, one shows its effect before the next can undo it. */
        private long spacing;

        private long nextAction;

        Director(Exploration exploration, long span) {
            this.exploration = exploration;
            this.span = span;
            gauges = exploration.run().gauges();
            SwarmConfiguration ofSeed = SwarmConfiguration.ofSeed(exploration, true);
            budgeted = new BudgetedSteps(exploration, span, ofSeed, route != null);
            triggers = new Triggers(exploration);
            swarm = route == null ? ofSeed : SwarmConfiguration.afterRoute(exploration, route.salt());
            drawn = new SeededSteps(exploration, swarm, this);
        }

        @Override
        public void begin() {
            gauges.locateWith(this::place);
            if (route == null) {
                drawn.begin();
                return;
            }
            RandomGenerator random = swarm.random("route");
            spacing = random.nextBoolean()
                    ? 0
                    : new StepDraws.AtRandom(random, List.of()).span(SHORTEST_SPACING, LONGEST_SPACING);
            for (RouteStep step : route.steps()) {
                if (step.exploration() == exploration.index()) {
                    await(step, new StepDraws.AtRandom(random, route.focus()));
                }
            }
            if (route.exploration() < exploration.index()) {
                drawn.begin();
            } else if (route.exploration() == exploration.index()) {
                exploration.at(route.from(), () -> drawn.beginWith(route.focus()));
                exploration.at(route.until(), drawn::stop);
            }
        }

        /** A route may use any wildcard, but is not after one. */
        @Override
        public boolean isDue(StepSource source, long now) {
            return route == null && budgeted.isDue(source, now);
        }

        @Override
        public void reached(Occurrence occurrence) {
            if (!occurrence.kind().equals("tick")) {
                gauges.event(MOMENTS, occurrence.kind(), occurrence.subject());
            }
            triggers.reached(occurrence);
            drawn.reached(occurrence);
        }

        @Override
        public @Nullable LiveStep fire(StepSource source, StepDraws draws, @Nullable Occurrence aim) {
            long now = exploration.elapsed();
            if (!source.isFault() && now < nextAction) {
                return null;
            }
            LiveStep step = take(source, new TapedDraws(List.of(), draws), aim);
            nextAction = step == null || source.isFault() ? nextAction : now + spacing;
            return step;
        }

        private void await(RouteStep step, StepDraws others) {
            StepSource source = exploration.sources().get(step.name());
            if (source == null) {
                stale = true;
                return;
            }
            triggers.when(step.trigger(), aim -> {
                if (source.mayFollow(aim) && take(source, new TapedDraws(step.draws(), others), aim) != null) {
                    exploration.announce(source);
                }
            });
        }

        private @Nullable LiveStep take(StepSource source, TapedDraws draws, @Nullable Occurrence aim) {
            long now = exploration.elapsed();
            double most = MOST_AHEAD_OF_THE_RATE + (double) MOST_TIMES_THE_RATE * now / source.gap();
            if (route != null && exploration.timesFired(source) >= most) {
                return null;
            }
            underWay++;
            LiveStep step = budgeted.fire(source, draws, aim);
            if (step != null && source.isFault()) {
                gauges.holds(MOMENTS, "the last fault", false, source.name().hashCode(), "");
            }
            underWay--;
            if (step != null) {
                Trigger trigger = aim == null ? Trigger.at(now) : aim.nearby(now - aim.time());
                // By the clock, it must still come after the event that it was aimed at.
                long time = aim != null && aim.time() == now ? now + Times.MICROSECOND : now;
                taken.add(new RouteStep(
                        exploration.index(), time, trigger, source.name(), source.isFault(), draws.made()));
            }
            return step;
        }

        private Gauge.Place place(String subject) {
            Host host = exploration.run().world().currentHost();
            return new Gauge.Place(
                    exploration.index(),
                    Math.min(length(exploration, span), exploration.elapsed()),
                    span,
                    taken.size() + underWay,
                    subject,
                    host == null ? "" : host.name());
        }
    }
}
