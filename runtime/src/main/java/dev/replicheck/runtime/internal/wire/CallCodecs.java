package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;
import dev.replicheck.runtime.rpc.RpcOutcome;

/** The bytes of calls and their results. They are frequent, so they use varints, and a plain success takes one byte. */
final class CallCodecs {
    private CallCodecs() {}

    static void writeCall(Call call, ByteWriter out) {
        call.caller().write(out);
        StateCodecs.writeId(call.id(), out);
        out.writeVarLong(call.line());
        out.writeInt(call.rpc());
        out.writeBytes(call.arguments());
        out.writeVarLong(call.number());
        out.writeVarLong(call.after());
        out.writeVarLong(call.oldest());
        out.writeVarLong(call.generation());
        boolean relayed = !call.origin().equals(call.caller().name());
        out.writeBoolean(relayed);
        if (relayed) {
            out.writeString(call.origin());
        }
        out.writeVarLong(call.hops());
    }

    static Call readCall(ByteReader in) {
        Caller caller = Caller.read(in);
        return new Call(
                StateCodecs.readId(in),
                StateCodecs.small(in.readVarLong()),
                in.readInt(),
                in.readBytes(),
                in.readVarLong(),
                in.readVarLong(),
                in.readVarLong(),
                caller,
                in.readVarLong(),
                in.readBoolean() ? in.readString() : caller.name(),
                StateCodecs.small(in.readVarLong()));
    }

    static void writeResult(Result result, ByteWriter out) {
        StateCodecs.writeId(result.id(), out);
        result.caller().write(out);
        out.writeVarLong(result.number());
        Answer answer = result.answer();
        boolean plain = answer.outcome() == RpcOutcome.RAN && answer.reason() == null && answer.value() == null;
        out.writeBoolean(plain);
        if (!plain) {
            answer.write(out);
        }
    }

    static Result readResult(ByteReader in) {
        return new Result(
                StateCodecs.readId(in),
                Caller.read(in),
                in.readVarLong(),
                in.readBoolean() ? Answer.RAN : Answer.read(in));
    }
}
