package dev.replicheck.runtime.internal.probe;

import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.internal.wire.EntityVersion;
import dev.replicheck.runtime.internal.wire.RpcEvent;
import dev.replicheck.runtime.internal.wire.Viewers;
import dev.replicheck.runtime.rpc.RpcOutcome;
import org.jspecify.annotations.Nullable;

/**
 * Hears what happens to one copy of an entity. Keys and values are encoded; a null value is an absent key, and a
 * variable's key is {@link CopyView#NO_KEY}. The arrays are shared and must not be changed.
 */
public interface CopyProbe {
    /** Hears nothing. */
    CopyProbe NONE = new CopyProbe() {};

    /** Why a copy stopped being the authority. */
    enum Loss {
        /** It froze for a handover, after publishing its state. It may win again, at the next epoch. */
        HANDOVER,
        /** It was despawned or relinquished, after publishing its state. */
        DESPAWN,
        /** Its worker was stopped cleanly, after publishing its state. */
        STOP,
        /** Its worker's lease was revoked. Writes that were not saved may be lost. */
        REVOCATION
    }

    /** The authority accepted a write. It is silent if made by {@code setDirty}, which raises no event there. */
    default void wrote(int field, Bytes key, byte @Nullable [] value, boolean silent) {}

    /** The authority changed who may see a variable. */
    default void viewersChanged(int field, Viewers viewers) {}

    /** The authority changed the owner. */
    default void ownerChanged(@Nullable String owner) {}

    /** A write, named by its field or as "despawn" and the like, was ignored for lack of authority. */
    default void ignoredWrite(String what) {}

    /** The authority sealed every write so far as this version. */
    default void published(EntityVersion version) {}

    /** A proxy changed an entry. {@link #applied} follows, unless the field is loose and the value came by datagram. */
    default void changed(int field, Bytes key, byte @Nullable [] value) {}

    /** A proxy now holds this version. No listener has run yet. */
    default void applied(EntityVersion version) {}

    /** An event is being delivered to the field's listeners, if it has any. */
    default void raised(int field, Bytes key, byte @Nullable [] oldValue, byte @Nullable [] newValue) {}

    /** Game code got hold of, or passed in, a value of a mutable type. */
    default void handedOut(int field, Bytes key) {}

    /** Two equal keys of this map encoded to different bytes. */
    default void unstableKey(int field, String keyType, String key) {}

    /**
     * The copy became the authority, and no hook has run yet. This follows a spawn, a restore (the line is then new)
     * or a won claim (the frozen state has then been applied).
     */
    default void gained(int line, int epoch) {}

    default void lost(Loss cause) {}

    /** This node made a reliable call to the authority. Numbers rise for each caller, over all entities. */
    default void called(Caller caller, long number, int rpc, int line) {}

    /** The authority is about to run the handler of a reliable call. */
    default void ranCall(Caller caller, long number, int rpc, int line) {}

    /** The authority refused a call from a player who may not make it. */
    default void refusedCall(Caller caller, int rpc) {}

    /** The caller was told the outcome. This can follow {@link #removed}. */
    default void callEnded(Caller caller, long number, RpcOutcome outcome) {}

    /** The authority sent a reliable RPC. Within a line, numbers rise by one. */
    default void sentEvent(int line, RpcEvent event) {}

    /** A proxy is about to run the handler of a reliable RPC from the authority. */
    default void ranEvent(int line, RpcEvent event) {}

    /** The copy is gone from this node. Events that it had not yet delivered are dropped. */
    default void removed() {}
}
