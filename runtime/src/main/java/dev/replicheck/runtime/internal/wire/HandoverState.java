package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.each;
import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.readList;

import dev.replicheck.runtime.OwnerEvent;
import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.codec.Parts.Writable;
import dev.replicheck.runtime.internal.schema.Catalogue;
import java.util.List;

/**
 * What an authority knows of an entity beyond its replicated state.
 *
 * @param chunkStates what each chunk wrote for the handover
 * @param eventNanosLeft for how much longer each RPC in the frozen state is to be offered again
 * @param unsaved whether the store may lack some of the state
 * @param undeclared an encoded record of the saved fields that the code no longer declares, or empty
 * @param placedOn the worker that a call has put the entity on, or empty if its position decides
 * @param former what it was lately declared as by other builds
 * @param tick when it was frozen. Its state has only the tick of its last change
 * @param ownerSession the owner's session, or 0 if none has been seen
 * @param deadline how many nanoseconds after the freeze it goes if nobody is there for it, or 0 if it stays
 */
public record HandoverState(
        List<byte[]> chunkStates,
        CallHistory calls,
        List<Long> eventNanosLeft,
        boolean unsaved,
        byte[] undeclared,
        long ownerSession,
        long deadline,
        String placedOn,
        List<FormerDeclaration> former,
        long tick,
        Heard heard)
        implements Writable {
    /** It is kept until a time in nanoseconds: on the wire from the freeze, and on a worker by its clock. */
    public record FormerDeclaration(Catalogue.Listing listing, long until) {}

    /**
     * What the entity's behaviours have been told of players.
     *
     * @param news the number of the last change to the sessions that its listeners heard with authority
     * @param owner whom its last {@link OwnerEvent} was about, or empty if it has had none about its present owner
     * @param session that player's session then, or 0 if there was none
     * @param connection the generation of that player's connection then, or 0 if there was none
     */
    public record Heard(long news, String owner, long session, long connection) {
        public static final Heard NOTHING = new Heard(Long.MAX_VALUE, "", 0, 0);

        public Heard withNews(long number) {
            return new Heard(number, owner, session, connection);
        }
    }

    @Override
    public void write(ByteWriter out) {
        put(
                out,
                chunkStates,
                calls,
                eventNanosLeft,
                unsaved,
                undeclared,
                ownerSession,
                deadline,
                placedOn,
                each(former, (to, it) -> put(to, it.listing, it.until)),
                tick,
                heard.news,
                heard.owner,
                heard.session,
                heard.connection);
    }

    static HandoverState read(ByteReader in) {
        return new HandoverState(
                readList(in, ByteReader::readBytes),
                CallHistory.read(in),
                readList(in, ByteReader::readLong),
                in.readBoolean(),
                in.readBytes(),
                in.readLong(),
                in.readLong(),
                in.readString(),
                readList(in, it -> new FormerDeclaration(Catalogue.Listing.read(it), it.readLong())),
                in.readLong(),
                new Heard(in.readLong(), in.readString(), in.readLong(), in.readLong()));
    }
}
