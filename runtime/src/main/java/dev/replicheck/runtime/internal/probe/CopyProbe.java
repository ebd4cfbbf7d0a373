package dev.replicheck.runtime.internal.probe;

import dev.replicheck.runtime.PendingSave;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.wire.Caller;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcContext;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Says when to look at one copy of an entity, and passes on what game code itself gives and gets. It never says what
 * the copy holds: a checker reads that as game code would. Keys are a map's own objects, and null for other fields.
 */
public interface CopyProbe {
    /** Hears nothing. */
    CopyProbe NONE = new CopyProbe() {};

    /** Stands for the entity's owner among the ids of its fields. */
    int OWNER = -1;

    /** Why a value is worth a look. */
    enum Touch {
        /** It reached a proxy. {@link Stage#APPLIED} follows, unless it came by datagram. */
        RECEIVED,
        MARKED_DIRTY,
        /** It is of a mutable type, and game code has it in its hands. */
        HANDED_OUT
    }

    /** A step in the life of a copy. No hook or listener has heard of it yet. */
    enum Stage {
        GAINED,
        PUBLISHED,
        APPLIED,
        LOST,
        /** The worker is about to despawn it, as its owner has left. */
        ORPHANED,
        /** A durable call waits for its next save, which therefore starts early. */
        SAVING_FOR_CALLS,
        /** Game code has despawned it, and that waits for its durable calls. */
        DESPAWN_PUT_OFF,
        /** Game code is taking the entity off the network. */
        DESPAWNING,
        /** The same, but its record is to be kept. */
        RELINQUISHING,
        /** It is about to freeze for its last save. */
        UNLOADING,
        /** The worker takes that save to be stored, and is about to remove the entity. */
        UNLOADED,
        REMOVED
    }

    /** The hooks of a behaviour or a chunk. */
    enum Hook {
        SPAWN("onNetworkSpawn"),
        GAINED_AUTHORITY("onGainedAuthority"),
        TICK("onNetworkTick"),
        OWNER_EVENT("onOwnerEvent"),
        WRITE_HANDOVER("writeHandoverState"),
        LOST_AUTHORITY("onLostAuthority"),
        READ_HANDOVER("readHandoverState"),
        DESPAWN("onNetworkDespawn");

        public final String method;

        Hook(String method) {
            this.method = method;
        }
    }

    /** The game code of a behaviour or a chunk. */
    interface HookCode {
        /** Runs a hook, with its argument if it takes one. */
        void run(Hook hook, @Nullable Object argument);
    }

    /** The game code of an RPC. It returns the answer if there is one, and otherwise whether to relay the call. */
    interface Handler {
        Object run(Object[] arguments, RpcContext context);
    }

    default void reached(Stage stage) {}

    default void touched(int field, @Nullable Object key, Touch touch) {}

    /** Game code's write of this value, or with null its removal, was accepted. No listener has run yet. */
    default void wrote(int field, @Nullable Object key, @Nullable Object value) {}

    /** Game code's choice of a variable's audience was accepted. */
    default void showedTo(int field, Collection<String> players) {}

    /** Game code's call to put the entity on this worker was accepted. */
    default void placed(String worker) {}

    /** A write, named by its field or as "despawn" and the like, was ignored for lack of authority. */
    default void ignoredWrite(String what) {}

    /** Surrounds a hook of the chunk at this place in {@link CopyView#chunks}. */
    default void run(int chunk, Hook hook, @Nullable Object argument, HookCode code) {
        code.run(hook, argument);
    }

    /** Surrounds a call that game code makes, for the players that it has chosen if it has. */
    default RpcCall call(DeclaredRpc rpc, Object[] arguments, @Nullable List<String> chosen, Supplier<RpcCall> call) {
        return call.get();
    }

    /** Surrounds game code's handler. */
    default Object handle(
            DeclaredRpc rpc, Object[] arguments, @Nullable Caller caller, RpcContext context, Handler handler) {
        return handler.run(arguments, context);
    }

    /** Game code makes a durable call from this entity. */
    default void sending(DeclaredDurableRpc rpc, EntityId target, Object argument) {}

    /** Game code is about to hear the outcome of a durable call, whose answer is of this type if it has one. */
    default void hearing(
            DeclaredDurableRpc rpc,
            EntityId target,
            Object argument,
            @Nullable ValueType<Object> answer,
            RpcCall call) {}

    /** Game code is being given this promise. */
    default void promised(PendingSave save) {}
}
