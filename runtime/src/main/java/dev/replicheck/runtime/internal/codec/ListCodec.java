package dev.replicheck.runtime.internal.codec;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.ByteReader;
import dev.replicheck.runtime.codec.ByteWriter;
import dev.replicheck.runtime.codec.Codec;
import java.util.ArrayList;
import java.util.List;

/** Encodes a list as its size and elements. Each element takes a byte or more, so the data bounds the size. */
final class ListCodec implements Codec<List<Object>> {
    private final Codec<Object> element;

    ListCodec(Codec<Object> element) {
        this.element = element;
    }

    @Override
    public void write(List<Object> list, ByteWriter out) {
        out.writeVarLong(list.size());
        for (Object value : list) {
            int before = out.size();
            out.writeNested(requireNonNull(value, "A list holds null, which cannot be replicated"), element);
            if (out.size() == before) {
                out.writeByte(0);
            }
        }
    }

    @Override
    public List<Object> read(ByteReader in) {
        List<Object> list = new ArrayList<>();
        for (int left = in.readCount(); left > 0; left--) {
            int before = in.remaining();
            list.add(in.readNested(element));
            if (in.remaining() == before) {
                in.readByte();
            }
        }
        return list;
    }
}
