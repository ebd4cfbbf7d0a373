package dev.replicheck.testkit.cluster;

import dev.replicheck.runtime.entity.Component;
import dev.replicheck.testkit.internal.cluster.AssertionSupport;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.AbstractAssert;

/**
 * Assertions on the copies of an entity as they are now. None advances time.
 *
 * @param <T> the component
 */
public final class ReplicasAssert<T extends Component> extends AbstractAssert<ReplicasAssert<T>, Replicas<T>> {
    /** AssertJ's {@code assertThat(replicas)} calls this. */
    public ReplicasAssert(Replicas<T> actual) {
        super(actual, ReplicasAssert.class);
    }

    /** Verifies that the entity is on the nodes that should hold it, and that each copy equals the authority. */
    public ReplicasAssert<T> hasConverged() {
        if (!actual.exists()) {
            throw failure("Expected %s to have converged, but no worker holds it", actual.name());
        }
        AssertionSupport.of(actual).ifPresent(difference -> failWithMessage("%s", difference));
        return this;
    }

    /** Verifies that this worker can write. */
    public ReplicasAssert<T> hasAuthority(Worker expected) {
        if (!actual.hasAuthority()) {
            throw failure(
                    "Expected %s to be the authority of %s, but %s",
                    expected.name(), actual.name(), AssertionSupport.whyNoAuthority(actual));
        }
        if (!actual.authority().equals(expected)) {
            throw failure(
                    "Expected %s to be the authority of %s, but %s is",
                    expected.name(), actual.name(), actual.authority().name());
        }
        return this;
    }

    /** Verifies that no worker can write. */
    public ReplicasAssert<T> hasNoAuthority() {
        if (actual.hasAuthority()) {
            throw failure(
                    "Expected %s to have no authority, but %s can write",
                    actual.name(), actual.authority().name());
        }
        return this;
    }

    /** Verifies the epoch of the last accepted state. */
    public ReplicasAssert<T> hasEpoch(int expected) {
        int epoch = AssertionSupport.epochOf(actual);
        if (epoch != expected) {
            throw failure("Expected %s to be at epoch %d, but it is at %d", actual.name(), expected, epoch);
        }
        return this;
    }

    /** Verifies that each of these nodes holds a copy. */
    public ReplicasAssert<T> isOn(GameNode first, GameNode... others) {
        return requireHeld(true, first, others);
    }

    /** Verifies that none of these nodes holds a copy. */
    public ReplicasAssert<T> isNotOn(GameNode first, GameNode... others) {
        return requireHeld(false, first, others);
    }

    /** Verifies that no node holds a copy. */
    public ReplicasAssert<T> isGone() {
        if (!actual.holders().isEmpty()) {
            throw failure("Expected %s to be gone, but it is on %s", actual.name(), actual.holders());
        }
        return this;
    }

    /** Verifies that a keyed entity is saved, and that no node holds a copy. */
    public ReplicasAssert<T> isUnloaded() {
        if (!actual.holders().isEmpty()) {
            throw failure("Expected %s to be unloaded, but it is on %s", actual.name(), actual.holders());
        }
        if (!actual.isUnloaded()) {
            throw failure("Expected %s to be unloaded, but nothing is saved under that key", actual.name());
        }
        return this;
    }

    private ReplicasAssert<T> requireHeld(boolean held, GameNode first, GameNode... others) {
        List<GameNode> wrong = Stream.concat(Stream.of(first), Stream.of(others))
                .filter(node -> actual.isOn(node) != held)
                .toList();
        if (!wrong.isEmpty()) {
            throw failure(
                    "Expected %s %s on %s, but it is on %s",
                    actual.name(), held ? "to be" : "not to be", wrong, actual.holders());
        }
        return this;
    }
}
