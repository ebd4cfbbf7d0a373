package dev.replicheck.testkit.internal.ledger;

import dev.replicheck.testkit.check.Invariant;
import dev.replicheck.testkit.internal.recording.Dispute;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A broken invariant: what is wrong, and which entity, keys and nodes that is about. */
public record Breach(
        Invariant invariant, String problem, @Nullable Dispute dispute) {
    /** What the failures of an invariant are called, such as {@code I2 (convergence)}. */
    public static String title(Invariant invariant) {
        String words = invariant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return invariant.id() + " (" + words.replace("rpc", "RPC") + ")";
    }
}
