package dev.replicheck.runtime;

import java.util.concurrent.CompletionStage;

/** Decides who gets in. A gateway asks it about every connection, reconnects too, before it sends any state. */
@FunctionalInterface
public interface LoginCheck {
    /**
     * Starts to check that the credentials belong to the player whom the client names, and that this player may play. It is
     * called on the gateway's thread, so it must not block. Any thread may complete the answer. If that fails, or does not
     * come in {@linkplain Limits#withHandshakeTime time}, the client stays out and tries again.
     */
    CompletionStage<Admission> check(Login login);
}
