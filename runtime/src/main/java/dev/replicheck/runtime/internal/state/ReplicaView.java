package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Node;
import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.FieldInfo;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import java.util.ArrayList;
import java.util.List;

/** Shows a copy to checkers. */
record ReplicaView(Replica replica) implements CopyView {
    @Override
    public Entity entity() {
        return replica.entity();
    }

    @Override
    public List<Object> chunks() {
        return replica.chunks().stream().map(Chunk::holder).toList();
    }

    @Override
    public List<FieldInfo> fields() {
        List<FieldInfo> fields = new ArrayList<>();
        for (Chunk chunk : replica.chunks()) {
            for (Slot slot : chunk.slots()) {
                fields.add(
                        slot.describe(requireNonNull(chunk.valueOf(slot.layout().field()))));
            }
        }
        return fields;
    }

    @Override
    public Node node() {
        return replica.host().node();
    }

    @Override
    public Caller caller() {
        return replica.host().caller();
    }

    @Override
    public EntityVersion version() {
        return replica.version();
    }

    @Override
    public boolean isPersistent() {
        return replica.isPersistent();
    }

    @Override
    public boolean canWrite() {
        return replica.canWrite();
    }

    @Override
    public List<String> chosen(int field) {
        return replica.fields().slot(field).whole().viewers().players();
    }

    @Override
    public String rpcName(int rpc) {
        return replica.rpc(rpc).name();
    }

    @Override
    public int listenerCount() {
        return replica.listenerCount();
    }
}
