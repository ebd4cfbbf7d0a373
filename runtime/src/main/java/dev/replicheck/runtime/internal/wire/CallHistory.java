package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.each;
import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.readList;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.codec.Parts.Writable;
import java.util.List;

/**
 * What an authority remembers of an entity's calls, as a handover carries it. Clocks differ, so times are spans.
 *
 * @param durable as its record would hold them
 */
public record CallHistory(List<CallsSeen> callers, List<RecentCalls> capped, byte[] durable) implements Writable {
    /**
     * How far one caller's calls have been handled.
     *
     * @param answers those that it may ask for again
     * @param silentNanos the time since its last call
     */
    public record CallsSeen(Caller caller, long last, List<Answer.Numbered> answers, long silentNanos)
            implements Writable {
        @Override
        public void write(ByteWriter out) {
            put(out, caller, last, each(answers, (to, it) -> put(to, it.number(), it.answer())), silentNanos);
        }

        static CallsSeen read(ByteReader in) {
            return new CallsSeen(
                    Caller.read(in),
                    in.readLong(),
                    readList(in, it -> new Answer.Numbered(it.readLong(), Answer.read(it))),
                    in.readLong());
        }
    }

    /** For how much longer each of a player's calls counts against an RPC's cap. */
    public record RecentCalls(String player, String rpc, List<Long> nanosLeft) {}

    @Override
    public void write(ByteWriter out) {
        put(out, callers, each(capped, (to, it) -> put(to, it.player, it.rpc, it.nanosLeft)), durable);
    }

    static CallHistory read(ByteReader in) {
        return new CallHistory(
                readList(in, CallsSeen::read),
                readList(
                        in,
                        it -> new RecentCalls(it.readString(), it.readString(), readList(it, ByteReader::readLong))),
                in.readBytes());
    }
}
