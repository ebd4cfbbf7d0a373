package dev.replicheck.runtime.internal.wire;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.wire.CallMessage.Call;
import dev.replicheck.runtime.internal.wire.CallMessage.Result;

/** The bytes of calls and their results: those of their records, but written by hand since they are so frequent. */
final class CallCodecs {
    static final Codec<Call> CALL = Codec.of(CallCodecs::writeCall, CallCodecs::readCall);
    static final Codec<Result> RESULT = Codec.of(CallCodecs::writeResult, CallCodecs::readResult);

    private CallCodecs() {}

    private static void writeCall(Call call, ByteWriter out) {
        out.writeLong(call.id().value());
        out.writeInt(call.line());
        out.writeInt(call.rpc());
        out.writeBytes(call.arguments());
        out.writeLong(call.number());
        out.writeLong(call.after());
        out.writeLong(call.oldest());
        writeCaller(call.caller(), out);
        out.writeLong(call.generation());
        out.writeString(call.origin());
        out.writeInt(call.hops());
    }

    private static Call readCall(ByteReader in) {
        return new Call(
                new EntityId(in.readLong()),
                in.readInt(),
                in.readInt(),
                in.readBytes(),
                in.readLong(),
                in.readLong(),
                in.readLong(),
                readCaller(in),
                in.readLong(),
                in.readString(),
                in.readInt());
    }

    private static void writeResult(Result result, ByteWriter out) {
        out.writeLong(result.id().value());
        writeCaller(result.caller(), out);
        out.writeLong(result.number());
        Answer.CODEC.write(result.answer(), out);
    }

    private static Result readResult(ByteReader in) {
        return new Result(new EntityId(in.readLong()), readCaller(in), in.readLong(), Answer.CODEC.read(in));
    }

    private static void writeCaller(Caller caller, ByteWriter out) {
        out.writeString(caller.name());
        out.writeBoolean(caller.player());
        out.writeLong(caller.boot());
    }

    private static Caller readCaller(ByteReader in) {
        return new Caller(in.readString(), in.readBoolean(), in.readLong());
    }
}
