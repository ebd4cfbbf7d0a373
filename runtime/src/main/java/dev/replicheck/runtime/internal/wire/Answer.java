package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.runtime.rpc.RpcReasons;
import org.jspecify.annotations.Nullable;

/** All that a caller is told of its call. */
public record Answer(
        RpcOutcome outcome,
        @Nullable String reason,
        @Nullable ShapedValue value) {
    public static final Answer RAN = new Answer(RpcOutcome.RAN, null, null);

    /** How a call ends that is never answered. */
    public static final Answer SENT = new Answer(RpcOutcome.UNKNOWN, null, null);

    public static final Answer FAILED = new Answer(RpcOutcome.UNKNOWN, RpcReasons.HANDLER_FAILED, null);
    public static final Answer LOST = new Answer(RpcOutcome.UNKNOWN, RpcReasons.NO_ANSWER, null);

    /** Records hold these bytes too. */
    public static final Codec<Answer> CODEC = Codec.of(Answer::write, Answer::read);

    private static final ValueType<RpcOutcome> OUTCOME = ValueTypes.derived(RpcOutcome.class);
    private static final int OVERHEAD_BYTES = 48;

    public static Answer refused(String reason) {
        return new Answer(RpcOutcome.REFUSED, reason, null);
    }

    /** Returns about how much memory it takes to keep it. */
    public int weight() {
        return OVERHEAD_BYTES + (reason == null ? 0 : reason.length()) + (value == null ? 0 : value.weight());
    }

    private static void write(Answer answer, ByteWriter out) {
        OUTCOME.codec().write(answer.outcome(), out);
        out.writeBoolean(answer.reason() != null);
        if (answer.reason() != null) {
            out.writeString(answer.reason());
        }
        out.writeBoolean(answer.value() != null);
        if (answer.value() != null) {
            out.writeString(answer.value().shape());
            out.writeBytes(answer.value().bytes());
        }
    }

    private static Answer read(ByteReader in) {
        return new Answer(
                OUTCOME.read(in),
                in.readBoolean() ? in.readString() : null,
                in.readBoolean() ? new ShapedValue(in.readString(), in.readBytes()) : null);
    }

    /** The answer to the call with this number. */
    public record Numbered(long number, Answer answer) {}
}
