package dev.replicheck.specs.ships;

import dev.replicheck.runtime.Persist;
import dev.replicheck.runtime.binding.DataSet;
import dev.replicheck.runtime.binding.ReplicaChunk;
import dev.replicheck.runtime.rpc.Rpc;
import dev.replicheck.runtime.rpc.Rpc0;

/** A gun's count of shots. Near a border its primary is not on its ship's worker, so the order to shoot is an RPC. */
final class GunChunk extends ReplicaChunk {
    @Persist(optional = true)
    final DataSet<Integer> shots = new DataSet<>(0);

    final Rpc0 shoot = Rpc.toAuthority().fromWorkersOnly().handle(call -> shots.set(shots.get() + 1));
}
