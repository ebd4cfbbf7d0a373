package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.wire.Caller;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where an RPC runs, who may call it, and how it travels. */
public record RpcRoute(Target target, Callers callers, boolean reliable) {
    static final String FROM_WORKERS_ONLY = "from workers only";

    /** Where an RPC runs. */
    public enum Target {
        AUTHORITY,
        OWNER,
        CLIENTS
    }

    /** Who besides the workers may call the authority. */
    public enum Callers {
        WORKERS,
        OWNER,
        ANY_CLIENT
    }

    public RpcRoute from(Callers allowed) {
        requireToAuthority("have callers");
        return new RpcRoute(target, allowed, reliable);
    }

    public RpcRoute unreliable() {
        return new RpcRoute(target, callers, false);
    }

    public boolean allows(Caller caller, @Nullable String owner) {
        return !caller.player()
                || callers == Callers.ANY_CLIENT
                || (callers == Callers.OWNER && caller.name().equals(owner));
    }

    /** Returns the clients that may make the call if it goes to the authority, and otherwise those that it goes to. */
    Audience clients() {
        if (target == Target.CLIENTS || callers == Callers.ANY_CLIENT) {
            return Audience.EVERYONE;
        }
        return target == Target.OWNER || callers == Callers.OWNER ? Audience.OWNER : Audience.WORKERS;
    }

    /** Describes what builds must agree on. */
    List<String> words() {
        String way = switch (target) {
            case OWNER -> "to the owner";
            case CLIENTS -> "to clients";
            case AUTHORITY ->
                switch (callers) {
                    case WORKERS -> FROM_WORKERS_ONLY;
                    case OWNER -> "from the owner";
                    case ANY_CLIENT -> "from any client";
                };
        };
        return reliable ? List.of(way) : List.of(way, DeclaredMember.UNRELIABLE);
    }

    public void requireToAuthority(String what) {
        if (target != Target.AUTHORITY) {
            throw new IllegalStateException("Only an RPC to the authority can " + what);
        }
    }
}
