package dev.replicheck.runtime.internal.wire;

import static dev.replicheck.runtime.internal.codec.Parts.put;
import static dev.replicheck.runtime.internal.codec.Parts.readConstant;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.codec.Parts.Writable;
import dev.replicheck.runtime.rpc.RpcOutcome;
import dev.replicheck.runtime.rpc.RpcReasons;
import org.jspecify.annotations.Nullable;

/** All that a caller is told of its call. */
public record Answer(
        RpcOutcome outcome,
        @Nullable String reason,
        @Nullable ShapedValue value) implements Writable {
    public static final Answer RAN = new Answer(RpcOutcome.RAN, null, null);

    /** How a call ends that is never answered. */
    public static final Answer SENT = new Answer(RpcOutcome.UNKNOWN, null, null);

    public static final Answer FAILED = new Answer(RpcOutcome.UNKNOWN, RpcReasons.HANDLER_FAILED, null);
    public static final Answer LOST = new Answer(RpcOutcome.UNKNOWN, RpcReasons.NO_ANSWER, null);

    private static final int OVERHEAD_BYTES = 48;

    public static Answer refused(String reason) {
        return new Answer(RpcOutcome.REFUSED, reason, null);
    }

    /** Returns about how much memory it takes to keep it. */
    public int weight() {
        return OVERHEAD_BYTES + (reason == null ? 0 : reason.length()) + (value == null ? 0 : value.weight());
    }

    /** Records hold these bytes too. */
    @Override
    public void write(ByteWriter out) {
        put(out, outcome, reason != null);
        if (reason != null) {
            put(out, reason);
        }
        put(out, value != null);
        if (value != null) {
            put(out, value);
        }
    }

    public static Answer read(ByteReader in) {
        return new Answer(
                readConstant(in, RpcOutcome.values()),
                in.readBoolean() ? in.readString() : null,
                in.readBoolean() ? ShapedValue.read(in) : null);
    }

    /** The answer to the call with this number. */
    public record Numbered(long number, Answer answer) {}
}
