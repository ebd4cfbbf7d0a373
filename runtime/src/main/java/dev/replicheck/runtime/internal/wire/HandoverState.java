package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.OwnerEvent;
import dev.replicheck.runtime.internal.schema.Catalogue;
import java.util.List;

/**
 * What an authority knows of an entity beyond its replicated state.
 *
 * @param chunkStates what each chunk wrote for the handover
 * @param unsaved whether the store may lack some of the state
 * @param undeclared an encoded record of the saved fields that the code no longer declares, or empty
 * @param placedOn the worker that a call has put the entity on, or empty if its position decides
 * @param former what it was lately declared as by other builds
 * @param tick when it was frozen. Its state has only the tick of its last change
 * @param ownerSession the owner's session, or 0 if none has been seen
 * @param deadline the tick at which it goes if nobody is there for it, or 0
 */
public record HandoverState(
        List<byte[]> chunkStates,
        CallHistory calls,
        boolean unsaved,
        byte[] undeclared,
        long ownerSession,
        long deadline,
        String placedOn,
        List<FormerDeclaration> former,
        long tick,
        Heard heard) {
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
}
