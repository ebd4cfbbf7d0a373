package dev.replicheck.testkit.internal.invariant;

import static dev.replicheck.testkit.check.Invariant.NO_ESCAPED_EXCEPTIONS;
import static java.util.Objects.requireNonNull;

import dev.replicheck.testkit.internal.run.Failure;
import dev.replicheck.testkit.internal.run.Run;

/** I12: no exception escapes game code, though a node would log it and go on. */
public final class NoEscapedExceptions {
    private NoEscapedExceptions() {}

    public static void escaped(Run run, String node, String where, Throwable thrown) {
        if (!run.isIgnored(NO_ESCAPED_EXCEPTIONS) && run.world().failure() == null) {
            // The name holds the exception's type and place, so that shrinking does not slip to another exception.
            Failure failure = requireNonNull(run.failure(thrown));
            String name = NO_ESCAPED_EXCEPTIONS.id() + " (" + failure.identity() + ")";
            run.violate(name, where + " threw on " + node + ": " + failure.message(), thrown);
        }
    }
}
