package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.SessionMessage.Session;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;

/**
 * Writes the values that messages and stored rows are made of; {@link WireReader} reads them. They are written by hand,
 * since codecs that are derived by reflection take a cold JVM longer to build than a short test takes to run.
 */
public final class WireWriter {
    private final ByteWriter out;

    public WireWriter(ByteWriter out) {
        this.out = out;
    }

    /** Writes one byte, which says what follows. */
    public WireWriter tag(int tag) {
        out.writeByte(tag);
        return this;
    }

    public WireWriter put(boolean value) {
        out.writeBoolean(value);
        return this;
    }

    public WireWriter put(int value) {
        out.writeInt(value);
        return this;
    }

    public WireWriter put(long value) {
        out.writeLong(value);
        return this;
    }

    public WireWriter put(String value) {
        out.writeString(value);
        return this;
    }

    public WireWriter put(byte[] value) {
        out.writeBytes(value);
        return this;
    }

    public WireWriter put(EntityId id) {
        return put(id.value());
    }

    public WireWriter put(UUID uuid) {
        return put(uuid.getMostSignificantBits()).put(uuid.getLeastSignificantBits());
    }

    public WireWriter put(Address address) {
        return put(address.host()).put(address.port());
    }

    public WireWriter put(Caller caller) {
        return put(caller.name()).put(caller.player()).put(caller.boot());
    }

    public WireWriter put(EntityVersion version) {
        return put(version.line()).put(version.epoch()).put(version.sequence());
    }

    public WireWriter put(Viewers viewers) {
        return put(viewers.scope().name()).putAll(viewers.players(), WireWriter::put);
    }

    public WireWriter put(Session session) {
        return put(session.player()).put(session.id()).put(session.generation()).put(session.home());
    }

    public WireWriter put(SchemaEntry entry) {
        return put(entry.name()).put(entry.hash()).put(entry.mapsHash());
    }

    public <T> WireWriter putAll(List<T> list, BiConsumer<WireWriter, T> element) {
        out.writeVarLong(list.size());
        for (T value : list) {
            element.accept(this, value);
        }
        return this;
    }
}
