package dev.replicheck.runtime;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A {@link LoginCheck}'s answer. A reason reaches the client, cut to 500 characters. */
public final class Admission {
    private final @Nullable String refusal;
    private final boolean isFinal;

    private Admission(@Nullable String refusal, boolean isFinal) {
        this.refusal = refusal;
        this.isFinal = isFinal;
    }

    /** Lets the client in as the player whom it named. */
    public static Admission admit() {
        return new Admission(null, true);
    }

    /** Keeps the client out. It does not dial again. */
    public static Admission refuse(String reason) {
        return new Admission(requireNonNull(reason, "reason"), true);
    }

    /** Keeps the client out for now, as for a queue or an expired ticket. It dials again within about a second. */
    public static Admission tryLater(String reason) {
        return new Admission(requireNonNull(reason, "reason"), false);
    }

    /** Returns why the client is kept out, or nothing if it is admitted. */
    public Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }

    /** Returns false if the client is to try again. */
    public boolean isFinal() {
        return isFinal;
    }

    @Override
    public String toString() {
        return refusal == null ? "admit" : (isFinal ? "refuse: " : "try later: ") + refusal;
    }
}
