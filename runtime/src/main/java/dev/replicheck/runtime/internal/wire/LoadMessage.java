package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.each;
import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.putTagged;
import static dev.replicheck.runtime.internal.codec.Parts.readConstant;
import static dev.replicheck.runtime.internal.codec.Parts.readId;
import static dev.replicheck.runtime.internal.codec.Parts.readList;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.entity.EntityId;
import java.util.List;

/** Between the workers and the coordinator: asking for an entity to be in the world. */
public sealed interface LoadMessage extends Message {
    /** Why an entity is asked for. Each purpose includes those before it. */
    enum Purpose {
        /** If it is loaded for this alone, it is soon unloaded again. */
        BORROW,
        KEEP,
        /** The asker spawns it if it does not exist. */
        CREATE
    }

    /** Asks that a player own the entity with this key. Another key may have the same id. */
    record Avatar(String key, String player) {}

    /**
     * Goes to the coordinator, and from there to the entity's worker if it has one.
     *
     * @param asker an incarnation
     * @param number that of the asker's latest request for the entity
     */
    record Load(EntityId id, Purpose purpose, int asker, long number, List<Avatar> avatars) implements LoadMessage {
        public Loaded answer(int line) {
            return new Loaded(id, asker, number, line);
        }
    }

    /** Answers with the line on which the entity is in the world, or with one of the constants. */
    record Loaded(EntityId id, int asker, long number, int line) implements LoadMessage {
        /** From a worker, that it does not have the entity; from the coordinator, that there is none. */
        public static final int ABSENT = 0;

        /** The asker is about to be granted the entity. */
        public static final int GRANTED = -1;
    }

    @Override
    default void write(ByteWriter out) {
        if (this instanceof Load m) {
            putTagged(
                    out,
                    150,
                    m.id,
                    m.purpose,
                    m.asker,
                    m.number,
                    each(m.avatars, (to, it) -> put(to, it.key, it.player)));
        } else if (this instanceof Loaded m) {
            putTagged(out, 151, m.id, m.asker, m.number, m.line);
        }
    }

    static Message read(int tag, ByteReader in) {
        return switch (tag) {
            case 150 ->
                new Load(
                        readId(in),
                        readConstant(in, Purpose.values()),
                        in.readInt(),
                        in.readLong(),
                        readList(in, it -> new Avatar(it.readString(), it.readString())));
            case 151 -> new Loaded(readId(in), in.readInt(), in.readLong(), in.readInt());
            default -> throw Wire.unknown(tag);
        };
    }
}
