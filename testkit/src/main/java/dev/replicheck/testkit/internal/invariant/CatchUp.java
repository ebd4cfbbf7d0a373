package dev.replicheck.testkit.internal.invariant;

import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.check.Version;
import dev.replicheck.testkit.internal.plan.Times;
import dev.replicheck.testkit.internal.run.RunClock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * I2 in a world that never stops moving, where there is no instant at which all copies are equal.
 *
 * <p>A round notes how far each entity has got, and ends when every copy has got that far too, each in its own time.
 * An entity that has stood still since then must have converged as usual. There are two rounds, so that what the first
 * one's arrivals set off has arrived too. They begin only when the world has kept moving for a while,
 * since most movement ends. Rounds go on for as long as the wait does, so that a copy cannot drop out unseen meanwhile.
 */
public final class CatchUp {
    private static final long PATIENCE = 5 * Times.SECOND;
    private static final long LONGEST_LULL = 3 * Times.SECOND;
    private static final int ROUNDS = 2;

    /** Something that must be so at some time in a round. */
    public record Goal(BooleanSupplier isMet, Supplier<String> waitingFor) {}

    private final RunChecks checks;
    private final Consumer<List<Goal>> layerGoals;
    private final List<Goal> goals = new ArrayList<>();
    private RunClock.@Nullable Wait wait;
    private int round;
    private long roundBegan;
    private long movingSince;
    private long activity;
    private long activeAt;

    /** The layer adds goals of its own at the start of each round. */
    public CatchUp(RunChecks checks, Consumer<List<Goal>> layerGoals) {
        this.checks = checks;
        this.layerGoals = layerGoals;
    }

    /** Goes on with the rounds of the run's present wait, and says whether the copies have just caught up. */
    public boolean isDone() {
        long now = checks.world.now();
        RunClock.Wait present = checks.run.clock().lastWait();
        boolean isNewWait = wait != present;
        if (isNewWait || activity != checks.activity) {
            activity = checks.activity;
            activeAt = now;
        }
        if (isNewWait || now - activeAt > LONGEST_LULL) {
            wait = present;
            movingSince = now;
            round = 0;
            goals.clear();
        }
        goals.removeIf(goal -> goal.isMet().getAsBoolean());
        long moved = activeAt - movingSince;
        if (goals.isEmpty() && moved >= Math.min(PATIENCE, present.bound() / 4)) {
            round++;
            roundBegan = now;
            long before = activity;
            checks.entities.values().forEach(checked -> goals.add(goalOf(checked)));
            layerGoals.accept(goals);
            goals.add(
                    new Goal(() -> checks.activity > before, () -> "the world has stopped moving, but is not at rest"));
        }
        // A short wait gives movement all the time that it has to end, and then makes do with a recent round.
        boolean isLastChance = present.waited() >= present.bound()
                && activeAt == now
                && now - roundBegan <= Math.min(LONGEST_LULL, present.bound() / 2);
        return round > ROUNDS && (isLastChance || (roundBegan == now && moved >= PATIENCE));
    }

    /** What keeps the present round from ending, or null. */
    public @Nullable String waitingFor() {
        return goals.isEmpty() ? null : goals.get(0).waitingFor().get();
    }

    private Goal goalOf(CheckedEntity checked) {
        long publications = checked.publications.count;
        StateTable due = new StateTable(checked.publications.changedAt);
        Convergence convergence = checked.convergence;
        BooleanSupplier isMoving = () -> checked.publications.count > publications && checked.authority() != null;
        return new Goal(
                () -> isMoving.getAsBoolean()
                        ? behind(checked, due).isEmpty() && checked.writers.size() == 1
                        : convergence.holds() && checked.unsettled() == null,
                () -> {
                    RunChecks.Unsettled other = checked.unsettled();
                    List<String> nodes = isMoving.getAsBoolean() ? behind(checked, due) : List.of();
                    if (nodes.isEmpty()) {
                        return other == null
                                ? convergence.explain()
                                : other.explanation().get();
                    }
                    return checked.name() + " keeps changing, and is no longer followed by " + String.join(", ", nodes)
                            + "\n" + convergence.explain();
                });
    }

    /** The nodes that lack one of these changes to a field that they may see. */
    private static List<String> behind(CheckedEntity checked, StateTable due) {
        Copy authority = requireNonNull(checked.authority());
        List<String> nodes = new ArrayList<>();
        for (Copy copy : checked.copies()) {
            Version held = copy.version();
            // A throttle may hold a value back for good.
            Predicate<StateField> lacks =
                    field -> (held == null || held.isBefore((Version) requireNonNull(due.get(field.whole))))
                            && copy.declared.has(field)
                            && checked.audiences.shows(copy, field)
                            && !field.isNearEnough(copy.get(field.whole), authority.stateOf(field.whole));
            if (copy.mustFollow() && due.keys().stream().anyMatch(key -> lacks.test(key.field))) {
                nodes.add(copy.node());
            }
        }
        return nodes;
    }
}
