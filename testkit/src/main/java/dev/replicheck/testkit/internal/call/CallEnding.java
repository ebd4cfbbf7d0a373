package dev.replicheck.testkit.internal.call;

import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.rpc.CallRefusedException;
import dev.replicheck.runtime.rpc.Reply;
import dev.replicheck.runtime.rpc.RpcCall;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.runtime.rpc.RpcReasons;
import dev.replicheck.testkit.internal.schema.NamedValue;
import dev.replicheck.testkit.internal.schema.WatchedField;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a call ended: as its handler left it, or as its caller was told.
 *
 * @param bytes the size of a handler's answer
 */
public record CallEnding(
        RpcOutcome outcome,
        @Nullable String reason,
        @Nullable ValueType<Object> type,
        @Nullable Object answer,
        int bytes) {
    private static final CallEnding RAN = new CallEnding(RpcOutcome.RAN, null, null, null, 0);
    private static final CallEnding FAILED =
            new CallEnding(RpcOutcome.UNKNOWN, RpcReasons.HANDLER_FAILED, null, null, 0);
    private static final List<String> REFUSALS_OF_THE_RUNTIME = List.of(
            RpcReasons.GONE,
            RpcReasons.NOT_ALLOWED,
            RpcReasons.TOO_OFTEN,
            RpcReasons.NOT_SENT,
            RpcReasons.NOT_UNDERSTOOD);

    /** An answer that cannot be sent fails its handler. */
    public static CallEnding returned(@Nullable ValueType<Object> type, @Nullable Object result) {
        try {
            return type == null
                    ? RAN
                    : new CallEnding(
                            RpcOutcome.RAN,
                            null,
                            type,
                            WatchedField.freeze(type, result),
                            type.encode(Objects.requireNonNull(result)).length);
        } catch (RuntimeException e) {
            return FAILED;
        }
    }

    public static CallEnding threw(Throwable thrown) {
        return thrown instanceof CallRefusedException refusal ? refused(refusal.reason()) : FAILED;
    }

    public static CallEnding refused(String reason) {
        return new CallEnding(RpcOutcome.REFUSED, reason, null, null, 0);
    }

    /** What the getters of a call that has ended say. */
    public static CallEnding told(@Nullable ValueType<Object> type, RpcCall call) {
        Object answer = call instanceof Reply<?> reply ? reply.answer().orElse(null) : null;
        return new CallEnding(
                call.outcome().orElseThrow(),
                call.reason().orElse(null),
                type,
                type == null ? null : WatchedField.freeze(type, answer),
                0);
    }

    /** Whether only a handler can have brought it about. */
    public boolean provesARun() {
        if (outcome == RpcOutcome.REFUSED) {
            return reason != null && !REFUSALS_OF_THE_RUNTIME.contains(reason);
        }
        return outcome == RpcOutcome.RAN || RpcReasons.HANDLER_FAILED.equals(reason);
    }

    /** Whether it leaves open what happened. */
    public boolean saysNothing() {
        return outcome == RpcOutcome.UNKNOWN && !provesARun();
    }

    /** Whether this is the truth about a run. One build may declare an answer where another does not. */
    public boolean describes(@Nullable CallEnding run) {
        return run != null
                && outcome == run.outcome
                && Objects.equals(reason, run.reason)
                && (type == null
                        || run.type == null
                        || (answer != null && run.answer != null && NamedValue.alike(answer, run.answer)));
    }

    /** Whether the run's answer is of a build that this caller's may be unable to read. */
    public boolean hasOtherShapeThan(CallEnding run) {
        return run.outcome == RpcOutcome.RAN
                && !Objects.equals(type == null ? null : type.shape(), run.type == null ? null : run.type.shape());
    }

    @Override
    public String toString() {
        return outcome
                + (reason == null ? "" : " (" + reason + ")")
                + (type == null || answer == null ? "" : " with " + WatchedField.text(type, answer));
    }
}
