package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.FieldInfo;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.math.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows a copy to checkers. */
record ReplicaView(Replica replica) implements CopyView {
    @Override
    public Entity entity() {
        return replica.entity();
    }

    @Override
    public List<FieldInfo> fields() {
        List<FieldInfo> fields = new ArrayList<>();
        for (Slot slot : replica.slots()) {
            FieldLayout layout = slot.layout();
            ValueType<?> values = slot instanceof VariableSlot<?> variable ? variable.type() : layout.values();
            fields.add(
                    new FieldInfo(slot.id(), slot.name(), layout.keys(), values, slot.isLoose(), layout.persisted()));
        }
        return fields;
    }

    @Override
    public EntityVersion version() {
        return replica.version();
    }

    @Override
    public @Nullable String owner() {
        return replica.owner();
    }

    @Override
    public @Nullable Vec3 position() {
        return replica.position();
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
    public Viewers viewers(int field) {
        return replica.host().caller().player()
                ? Viewers.EVERYONE
                : replica.fields().slot(field).viewers();
    }

    @Override
    public Map<Bytes, byte[]> contents(int field) {
        return replica.fields().slot(field).contents();
    }

    @Override
    public byte @Nullable [] encodeNow(int field, Bytes key) {
        return replica.fields().slot(field).encodeNow(key);
    }

    @Override
    public byte[] defaultValue(int field) {
        return replica.fields().slot(field) instanceof VariableSlot<?> variable ? variable.defaultBytes() : Bytes.NONE;
    }

    @Override
    public String rpcName(int rpc) {
        return replica.rpc(rpc).name();
    }

    @Override
    public int listenerCount() {
        return replica.slots().stream()
                .mapToInt(slot -> slot.listeners().current().size())
                .sum();
    }
}
