package dev.replicheck.runtime.internal.probe;

import dev.replicheck.runtime.entity.Entity;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.math.Vec3;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one copy of an entity without changing it. In the methods that take a key, a variable's is empty. */
public interface CopyView {
    /** The key under which a variable's or data set's value is reported. */
    Bytes NO_KEY = new Bytes(Bytes.NONE);

    Entity entity();

    /** Returns the fields in the order of their ids. */
    List<FieldInfo> fields();

    /** Returns the last version that this copy published or applied. Its sequence is 0 until an epoch has opened. */
    EntityVersion version();

    @Nullable
    String owner();

    /** Returns the position by which the entity is placed and seen, or null if it has none. */
    @Nullable
    Vec3 position();

    boolean isPersistent();

    /** Returns whether a write would be accepted at this instant. */
    boolean canWrite();

    /** Returns who may see the field. A client is never told, and answers everyone. */
    Viewers viewers(int field);

    /** Returns the field's entries as encoded when they were last written or applied. */
    Map<Bytes, byte[]> contents(int field);

    /** Encodes the value object that game code would get now, or returns null if the key is absent. */
    byte @Nullable [] encodeNow(int field, Bytes key);

    /** Returns the value that a variable goes back to on a client outside its audience. */
    byte[] defaultValue(int field);

    /** Returns the name of an RPC, such as {@code Inventory.give}. */
    String rpcName(int rpc);

    /** Returns the number of listeners on all fields. */
    int listenerCount();
}
