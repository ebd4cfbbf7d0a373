package dev.replicheck.runtime.format;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.codec.NetworkSerializable;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.internal.codec.Bytes;
import dev.replicheck.runtime.internal.codec.TypeRef;
import dev.replicheck.runtime.internal.codec.ValueType;
import dev.replicheck.runtime.internal.codec.ValueTypes;
import dev.replicheck.runtime.internal.document.Cbor;
import dev.replicheck.runtime.internal.document.Json;
import dev.replicheck.runtime.internal.document.Value;
import dev.replicheck.runtime.internal.record.DirectoryRows;
import dev.replicheck.runtime.internal.record.EntityRecord;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.MapBody;
import dev.replicheck.runtime.internal.wire.Message;
import dev.replicheck.runtime.internal.wire.Wire;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.reflect.InvalidDataException;
import dev.replicheck.runtime.rpc.RpcOutcome;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/** A decoder of untrusted bytes, with valid inputs to start from and the promises that it keeps for any input. */
record Decoder<T>(String name, Function<byte[], T> decode, Function<T, byte[]> encode, List<T> samples) {
    private static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

    // Room for an exception with its stack trace, and for the objects that each byte of input can stand for.
    private static final long FIXED_ALLOWANCE = 256 * 1024;
    private static final long ALLOWANCE_PER_BYTE = 512;

    static final List<Decoder<?>> ALL = List.of(
            new Decoder<>("message", body -> Wire.read(new ByteReader(body)), Decoder::body, SampleMessages.all()),
            new Decoder<>("map body", MapBody::decode, MapBody::encode, mapBodies()),
            new Decoder<>("blueprint", Blueprint::decode, Blueprint::encode, List.of(blueprint())),
            new Decoder<>("record", EntityRecord::decode, EntityRecord::encode, List.of(StoredFormatsTest.RECORD)),
            rows("entity/"),
            rows("lease/"),
            rows("session/"),
            rows("counter/"),
            new Decoder<>("settings", Decoder::readSettings, Cbor::write, List.of(settings())),
            values());

    /** Decodes {@code input}, says whether it was accepted, and throws if that broke a promise. */
    boolean accepts(byte[] input) {
        // The first use of a path loads classes, which is no cost of the input's.
        boolean atFirst = allocatesTooMuch(input);
        if (atFirst && allocatesTooMuch(input)) {
            throw new AssertionError("The " + name + " decoder allocated by a length that it did not check");
        }
        T value;
        try {
            value = decode.apply(input);
        } catch (MalformedDataException refusal) {
            if (refusal.getMessage().isBlank()) {
                throw new AssertionError("The " + name + " decoder gave no reason", refusal);
            }
            return false;
        }
        byte[] encoded = encode.apply(value);
        if (!Arrays.equals(encoded, encode.apply(decode.apply(encoded)))) {
            throw new AssertionError("The " + name + " that was accepted changes when it is passed on");
        }
        return true;
    }

    List<byte[]> validInputs() {
        return samples.stream().map(encode).toList();
    }

    @Override
    public String toString() {
        return name;
    }

    private boolean allocatesTooMuch(byte[] input) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        try {
            T unused = decode.apply(input);
        } catch (MalformedDataException refusal) {
            // A refusal must be cheap too.
        }
        return THREADS.getCurrentThreadAllocatedBytes() - before > FIXED_ALLOWANCE + ALLOWANCE_PER_BYTE * input.length;
    }

    private static byte[] body(Message message) {
        byte[] frame = Wire.frame(message);
        return Arrays.copyOfRange(frame, Wire.LENGTH_BYTES, frame.length);
    }

    private static List<MapBody> mapBodies() {
        MapBody.Change set = new MapBody.Change(new Bytes(new byte[] {1, 2}), new byte[] {3});
        MapBody.Change remove = new MapBody.Change(new Bytes(new byte[] {4}), null);
        return List.of(new MapBody(true, List.of(set)), new MapBody(false, List.of(remove, set)));
    }

    private static Blueprint blueprint() {
        return new Blueprint(
                "chest",
                List.of(new Blueprint.Part("Bag", "", new byte[0]), new Blueprint.Part("Lid", "hinge", new byte[] {1
                })));
    }

    private static Decoder<DirectoryRows.Row> rows(String kind) {
        List<DirectoryRows.Row> samples = StoredFormatsTest.ROWS.stream()
                .filter(row -> row.key().startsWith(kind))
                .toList();
        return new Decoder<>(kind + " row", bytes -> DirectoryRows.decode(kind, bytes), DirectoryRows::encode, samples);
    }

    private static Value settings() {
        String json = "{\"version\": 2, \"name\": \"é\", \"path\": [1.5, {\"open\": true, \"key\": null}]}";
        return Json.read("", json.getBytes(StandardCharsets.UTF_8));
    }

    private static Value readSettings(byte[] bytes) {
        try {
            return Cbor.read("", bytes);
        } catch (InvalidDataException refusal) {
            throw new MalformedDataException(refusal.getMessage(), refusal);
        }
    }

    private record Scalars(boolean a, byte b, short c, char d, int e, long f, float g, double h, UUID i, EntityId j) {}

    private record Tree(String name, List<Tree> children) {}

    private record Positive(int count) {
        Positive {
            if (count <= 0) {
                throw new IllegalArgumentException("not positive");
            }
        }
    }

    private static final class Tally implements NetworkSerializable {
        private long count = 300;

        @Override
        public void write(ByteWriter out) {
            out.writeVarLong(count);
        }

        @Override
        public void read(ByteReader in) {
            count = in.readVarLong();
        }
    }

    private record Everything(
            Tree tree, Scalars scalars, byte[] bytes, RpcOutcome outcome, Vec3 at, Positive positive, Tally tally) {}

    private static Decoder<Object> values() {
        ValueType<Object> type = new ValueTypes().of(TypeRef.of(Everything.class));
        Everything sample = new Everything(
                new Tree("root", List.of(new Tree("é", List.of()), new Tree("", List.of()))),
                new Scalars(true, (byte) 1, (short) 2, 'c', 3, 4, 5, 6, new UUID(7, 8), new EntityId(9)),
                new byte[] {1, 2, 3},
                RpcOutcome.RAN,
                new Vec3(1, 2, 3),
                new Positive(1),
                new Tally());
        return new Decoder<>("value", type::decode, type::encode, List.of(sample));
    }
}
