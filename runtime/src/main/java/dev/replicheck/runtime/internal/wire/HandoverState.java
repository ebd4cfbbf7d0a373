package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import java.util.List;

/**
 * What an authority knows of an entity beyond its replicated state.
 *
 * @param chunkStates what each chunk wrote for the handover
 * @param unsaved whether the store may lack some of the state
 * @param undeclared an encoded record of the saved fields that the code no longer declares, or empty
 * @param byPosition whether the entity moves because of its position, rather than by a call
 * @param tick when it was frozen. Its state has only the tick of its last change
 * @param ownerSession the owner's session, or 0 if none has been seen
 */
public record HandoverState(
        List<byte[]> chunkStates,
        List<CallsSeen> calls,
        boolean unsaved,
        byte[] undeclared,
        long ownerSession,
        boolean byPosition,
        long tick) {
    /**
     * How far one caller's calls have been handled.
     *
     * @param refused those that were refused and may be asked about again
     * @param tick when the caller was last heard from
     */
    public record CallsSeen(Caller caller, long last, List<Long> refused, long tick) {
        private static void write(WireWriter out, CallsSeen seen) {
            out.put(seen.caller)
                    .put(seen.last)
                    .putAll(seen.refused, WireWriter::put)
                    .put(seen.tick);
        }

        private static CallsSeen read(ByteReader in) {
            return new CallsSeen(
                    WireReader.caller(in), in.readLong(), WireReader.list(in, ByteReader::readLong), in.readLong());
        }
    }

    void write(WireWriter out) {
        out.putAll(chunkStates, WireWriter::put).putAll(calls, CallsSeen::write);
        out.put(unsaved).put(undeclared).put(ownerSession).put(byPosition).put(tick);
    }

    static HandoverState read(ByteReader in) {
        return new HandoverState(
                WireReader.list(in, ByteReader::readBytes),
                WireReader.list(in, CallsSeen::read),
                in.readBoolean(),
                in.readBytes(),
                in.readLong(),
                in.readBoolean(),
                in.readLong());
    }
}
