package dev.replicheck.specs.ships;

import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.math.Vec3;

/** Where a ship is going. It is replicated, so the voyage goes on after a handover or a restore. */
final class EngineChunk extends ReplicaChunk {
    @Persist(optional = true)
    final DataSet<Vec3> destination = new DataSet<>(Vec3.ZERO);

    @Persist(optional = true)
    final DataSet<Boolean> underWay = new DataSet<>(false);

    /** For the exhaust alone, so a client may miss a value. */
    final DataSet<Float> throttle = new DataSet<>(0f).unreliable().quantised(0, 1, 8);

    private Runnable onRoleChanged = () -> {};

    void onRoleChanged(Runnable listener) {
        onRoleChanged = listener;
    }

    @Override
    protected void onGainedAuthority() {
        onRoleChanged.run();
    }

    @Override
    protected void onLostAuthority() {
        onRoleChanged.run();
    }
}
