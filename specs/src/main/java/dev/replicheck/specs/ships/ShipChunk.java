package dev.replicheck.specs.ships;

import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;
import dev.replicheck.runtime.rpc.RpcContext;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who flies a ship, and the orders that a pilot can give. Any client may call; the primary checks who it is. */
final class ShipChunk extends ReplicaChunk {
    static final String NOBODY = "";

    @Persist(optional = true)
    final DataSet<String> pilot = new DataSet<>(NOBODY);

    @Persist(optional = true)
    final DataSet<Integer> shotsOrdered = new DataSet<>(0);

    final Rpc0 board = Rpc.toAuthority().fromAnyClient().handle(this::onBoard);
    final Rpc0 disembark = Rpc.toAuthority().fromAnyClient().handle(this::onDisembark);
    final Rpc<Vec3> steer = Rpc.toAuthority().fromAnyClient().handle(this::onSteer);
    final Rpc0 fire = Rpc.toAuthority().fromAnyClient().relay(this::onFire);

    private @Nullable Ship ship;

    void bind(@Nullable Ship owner) {
        ship = owner;
    }

    private void onBoard(RpcContext call) {
        if (pilot.get().equals(NOBODY)) {
            call.player().ifPresent(pilot::set);
        }
    }

    private void onDisembark(RpcContext call) {
        if (isFromPilot(call)) {
            pilot.set(NOBODY);
        }
    }

    private void onSteer(Vec3 destination, RpcContext call) {
        if (ship != null && isFromPilot(call)) {
            ship.tellEngine(destination);
        }
    }

    private boolean onFire(RpcContext call) {
        if (ship == null) {
            return false;
        }
        if (!call.isRelayed()) {
            int shots = isFromPilot(call) ? ship.tellGuns() : 0;
            if (shots == 0) {
                return false;
            }
            shotsOrdered.set(shotsOrdered.get() + shots);
        }
        ship.announceVolley(call.caller());
        return true;
    }

    private boolean isFromPilot(RpcContext call) {
        return call.player().equals(Optional.of(pilot.get()));
    }
}
