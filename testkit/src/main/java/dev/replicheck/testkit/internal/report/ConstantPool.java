package dev.replicheck.testkit.internal.report;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the methods that a class file refers to (JVM specification, section 4.4). */
final class ConstantPool {
    private ConstantPool() {}

    /** Each as {@code java/lang/Math.random()D}. */
    static List<String> calls(byte[] classFile) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(classFile));
        in.skipNBytes(8);
        int count = in.readUnsignedShort();
        String[] texts = new String[count];
        int[] first = new int[count];
        int[] second = new int[count];
        List<Integer> methods = new ArrayList<>();
        int index = 1;
        while (index < count) {
            int tag = in.readUnsignedByte();
            switch (tag) {
                case 1 -> texts[index] = in.readUTF();
                case 7, 8, 16, 19, 20 -> first[index] = in.readUnsignedShort();
                case 3, 4, 9, 10, 11, 12, 17, 18 -> {
                    first[index] = in.readUnsignedShort();
                    second[index] = in.readUnsignedShort();
                }
                case 5, 6 -> in.skipNBytes(8);
                case 15 -> in.skipNBytes(3);
                default -> throw new IOException("unknown constant tag " + tag);
            }
            if (tag == 10 || tag == 11) {
                methods.add(index);
            }
            // Longs and doubles take two slots.
            index += tag == 5 || tag == 6 ? 2 : 1;
        }
        return methods.stream()
                .map(method -> texts[first[first[method]]] + "." + texts[first[second[method]]]
                        + texts[second[second[method]]])
                .toList();
    }
}
