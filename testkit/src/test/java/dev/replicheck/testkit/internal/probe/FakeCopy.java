package dev.replicheck.testkit.internal.probe;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.probe.CopyProbe;
import dev.replicheck.runtime.internal.probe.CopyView;
import dev.replicheck.runtime.internal.probe.FieldInfo;
import dev.replicheck.runtime.internal.probe.Probe;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.math.Vec3;
import java.util.List;
import java.util.Map;

/** A copy of a chest on a runtime that does whatever a test says, which the real one cannot be made to do. */
final class FakeCopy implements CopyView {
    static final EntityId ID = new EntityId(7);
    static final int SLOTS = 0;
    static final int CODE = 1;
    static final int ANGLE = 2;

    private static final ValueType<Object> INT = new ValueTypes().of(TypeRef.of(Integer.class));
    private static final ValueType<Object> MUTABLE = new ValueType<>(Integer.class, "int", INT.codec(), true, false);

    final CopyProbe probe;
    EntityVersion version;
    String owner = "alice";
    int liveCode;
    int listeners;

    FakeCopy(Probe node, EntityVersion version) {
        this.version = version;
        probe = node.copyCreated(this);
    }

    static byte[] bytes(int value) {
        return INT.encode(value);
    }

    void write(int variable, int value) {
        byte[] old = variable == CODE ? bytes(liveCode) : null;
        probe.wrote(variable, NO_KEY, bytes(value), old == null);
        if (old != null) {
            liveCode = value;
            probe.raised(variable, NO_KEY, old, bytes(value));
        }
    }

    void receive(int variable, int old, int value) {
        liveCode = variable == CODE ? value : liveCode;
        probe.changed(variable, NO_KEY, bytes(value));
        if (variable == CODE) {
            version = version.next();
            probe.applied(version);
        }
        probe.raised(variable, NO_KEY, bytes(old), bytes(value));
    }

    EntityVersion publish() {
        version = version.next();
        probe.published(version);
        return version;
    }

    @Override
    public Entity entity() {
        return new Entity(ID, "chest");
    }

    @Override
    public List<FieldInfo> fields() {
        return List.of(
                new FieldInfo(SLOTS, "Chest.slots", INT, INT, false, true),
                new FieldInfo(CODE, "Chest.code", null, MUTABLE, false, false),
                new FieldInfo(ANGLE, "Chest.angle", null, INT, true, false));
    }

    @Override
    public EntityVersion version() {
        return version;
    }

    @Override
    public String owner() {
        return owner;
    }

    @Override
    public Vec3 position() {
        return null;
    }

    @Override
    public boolean isPersistent() {
        return true;
    }

    @Override
    public boolean canWrite() {
        return true;
    }

    @Override
    public Viewers viewers(int field) {
        return field == CODE ? Viewers.OWNER : Viewers.EVERYONE;
    }

    @Override
    public Map<Bytes, byte[]> contents(int field) {
        return field == SLOTS ? Map.of() : Map.of(NO_KEY, bytes(0));
    }

    @Override
    public byte[] encodeNow(int field, Bytes key) {
        return bytes(liveCode);
    }

    @Override
    public byte[] defaultValue(int field) {
        return bytes(0);
    }

    @Override
    public String rpcName(int rpc) {
        return "Chest.open";
    }

    @Override
    public int listenerCount() {
        return listeners;
    }
}
