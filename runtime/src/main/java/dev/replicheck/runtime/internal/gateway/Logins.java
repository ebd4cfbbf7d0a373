package dev.replicheck.runtime.internal.gateway;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.Admission;
import dev.replicheck.runtime.Login;
import dev.replicheck.runtime.LoginCheck;
import dev.replicheck.runtime.internal.link.Peer;
import dev.replicheck.runtime.internal.link.Redacted;
import dev.replicheck.runtime.internal.node.NodeLoop;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the game's login check, and brings its answers back to the gateway's thread. Whatever goes wrong, nobody gets in. */
final class Logins {
    private static final Logger LOG = LoggerFactory.getLogger(Logins.class);
    private static final Admission FAILED = Admission.tryLater("The login check failed");

    /** The ticket keeps a late answer from reaching a new connection that has chosen the same key. */
    private record Question(long ticket, String subject, Consumer<Admission> asker) {}

    private final NodeLoop loop;
    private final @Nullable LoginCheck check;
    private final BooleanSupplier mayLog;
    private final Map<Long, Question> open = new HashMap<>();
    private long lastTicket;

    /** Without a check, names are taken on trust. Anyone can try a login, so each line for the log asks {@code mayLog}. */
    Logins(NodeLoop loop, @Nullable LoginCheck check, BooleanSupplier mayLog) {
        this.loop = loop;
        this.check = check;
        this.mayLog = mayLog;
    }

    /** Gives {@code asker} one answer about the connection with this key, unless that is abandoned first. */
    void check(long key, Login login, Consumer<Admission> asker) {
        if (check == null) {
            asker.accept(Admission.admit());
            return;
        }
        long ticket = ++lastTicket;
        open.put(key, new Question(ticket, login.toString(), asker));
        try {
            // The stage holds only numbers, so one that never completes keeps no connection in memory.
            requireNonNull(check.check(login))
                    .whenComplete((admission, failure) -> loop.environment()
                            .execute(() -> loop.event(() -> answer(key, ticket, admission, failure))));
        } catch (RuntimeException | AssertionError | LinkageError e) {
            if (mayLog.getAsBoolean()) {
                loop.failed("the check of " + login, Redacted.of(e));
            }
            open.remove(key);
            asker.accept(FAILED);
        }
    }

    void abandon(long key) {
        open.remove(key);
    }

    /** Logs that the check took too long, and returns what to tell the client. */
    String overdue(String player) {
        if (mayLog.getAsBoolean()) {
            LOG.warn("{} turned {} away, since the login check did not answer in time", loop.name(), player);
        }
        return "The login check did not answer in time";
    }

    private void answer(long key, long ticket, @Nullable Admission admission, @Nullable Throwable failure) {
        Question question = open.get(key);
        if (question == null || question.ticket() != ticket) {
            return;
        }
        open.remove(key);
        if (admission == null && mayLog.getAsBoolean()) {
            Throwable cause = failure == null ? new NullPointerException("Its answer is null") : Redacted.of(failure);
            LOG.warn("{} could not check {}", loop.name(), question.subject(), cause);
        } else if (admission != null && admission.refusal().isPresent() && mayLog.getAsBoolean()) {
            LOG.info("{} refused {}", loop.name(), Peer.printable(question.subject()));
        }
        question.asker().accept(admission == null ? FAILED : admission);
    }
}
