package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.codec.ByteReader;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Turns the bytes of a value in one shape into its bytes in another, by name. It is for one thread.
 *
 * <p>A component that only the target has is zero, or else what it was in the value that this one replaces. A constant
 * that only the source has makes its value untranslatable, up to the nearest list, which leaves that element out; and
 * when such a list is written back, the element returns to its place. So a build changes what it knows, and nothing else.
 */
public final class Translation {
    private final Shape from;
    private final Shape to;
    private final boolean sameBytes;
    private final boolean hidesElements;
    private final ShapeTrees trees;
    private final Map<Shape, Map<Shape, int[]>> matches = new HashMap<>();

    private Translation(Shape from, Shape to, boolean hidesElements, ShapeTrees trees) {
        this.from = from;
        this.to = to;
        this.hidesElements = hidesElements;
        this.trees = trees;
        sameBytes = ShapeChanges.sameBytes(to, from);
    }

    /** Returns a translation that leaves a list's untranslatable elements out. */
    public static Translation partial(Shape from, Shape to) {
        return new Translation(from, to, true, new ShapeTrees(List.of(from, to)));
    }

    /**
     * Returns a translation that refuses a value with any untranslatable part.
     *
     * @param withCodecs shapes of this build's, for the codecs of custom types that the two only name
     */
    public static Translation whole(Shape from, Shape to, Shape... withCodecs) {
        List<Shape> all = new ArrayList<>(List.of(withCodecs));
        all.addAll(List.of(from, to));
        return new Translation(from, to, false, new ShapeTrees(all));
    }

    public boolean changesNothing() {
        return sameBytes;
    }

    /** Translates a value, or throws {@link UntranslatableException}. */
    public byte[] apply(byte[] bytes) {
        return replacing(bytes, null);
    }

    /** Is {@link #apply} for a value that takes the place of {@code previous}, which is in the target's shape. */
    public byte[] replacing(byte[] bytes, byte @Nullable [] previous) {
        return sameBytes
                ? bytes
                : encode(
                        trees.decode(ShapeCursor.at(from), bytes),
                        previous == null ? null : trees.decode(ShapeCursor.at(to), previous));
    }

    /** Is {@link #apply} for the next value in a reader. */
    byte[] applyToNext(ByteReader in) {
        return encode(trees.read(ShapeCursor.at(from), in), null);
    }

    private byte[] encode(Object tree, @Nullable Object previous) {
        ShapeCursor target = ShapeCursor.at(to);
        byte[] bytes = ShapeTrees.encode(target, convert(tree, ShapeCursor.at(from), target, previous));
        if (bytes.length > ValueType.MAX_BYTES) {
            throw new UntranslatableException(
                    "it would take " + bytes.length + " bytes, which passes the limit of " + ValueType.MAX_BYTES);
        }
        return bytes;
    }

    private Object convert(Object tree, ShapeCursor source, ShapeCursor target, @Nullable Object previous) {
        if (source.kind() != target.kind()) {
            throw misfit(source, target);
        }
        return switch (target.kind()) {
            case ENUM -> constant((String) tree, source, target);
            case RECORD -> record((List<?>) tree, source, target, (List<?>) previous);
            case LIST -> list((List<?>) tree, source, target, previous == null ? List.of() : (List<?>) previous);
            case BUILT_IN, CUSTOM, ENCLOSING, UNKNOWN -> {
                if (source.shape().equals(target.shape())) {
                    yield tree;
                }
                if (tree instanceof Number number && ShapeTrees.zero(target) instanceof Number) {
                    yield number(number, target.shape());
                }
                throw misfit(source, target);
            }
        };
    }

    private String constant(String name, ShapeCursor source, ShapeCursor target) {
        int[] partners = match(target, source);
        for (int i = 0; i < partners.length; i++) {
            if (partners[i] != Named.UNMATCHED
                    && source.parts().get(partners[i]).name().equals(name)) {
                return target.parts().get(i).name();
            }
        }
        throw new UntranslatableException(target.shape().name() + " has no constant " + name);
    }

    private List<Object> record(List<?> parts, ShapeCursor source, ShapeCursor target, @Nullable List<?> previous) {
        int[] partners = match(target, source);
        List<Object> converted = new ArrayList<>(partners.length);
        for (int i = 0; i < partners.length; i++) {
            Object before = previous == null ? null : previous.get(i);
            if (partners[i] != Named.UNMATCHED) {
                converted.add(convert(parts.get(partners[i]), source.part(partners[i]), target.part(i), before));
            } else {
                converted.add(before != null ? before : ShapeTrees.zero(target.part(i)));
            }
        }
        return converted;
    }

    private List<Object> list(List<?> elements, ShapeCursor source, ShapeCursor target, List<?> previous) {
        if (elements.isEmpty() && previous.isEmpty()) {
            return List.of();
        }
        ShapeCursor sourceElement = source.part(0);
        ShapeCursor targetElement = target.part(0);
        List<Object> known = new ArrayList<>();
        List<Bytes> knownAs = new ArrayList<>();
        Map<Integer, Object> hidden = new TreeMap<>();
        for (int i = 0; i < previous.size(); i++) {
            try {
                Object seen = convert(previous.get(i), targetElement, sourceElement, null);
                knownAs.add(new Bytes(ShapeTrees.encode(sourceElement, seen)));
                known.add(previous.get(i));
            } catch (UntranslatableException e) {
                hidden.put(i, previous.get(i));
            }
        }
        int[] origins = origins(
                elements.stream()
                        .map(element -> new Bytes(ShapeTrees.encode(sourceElement, element)))
                        .toList(),
                knownAs);
        List<Object> converted = new ArrayList<>();
        for (int i = 0; i < elements.size(); i++) {
            try {
                Object before = origins[i] == Named.UNMATCHED ? null : known.get(origins[i]);
                converted.add(convert(elements.get(i), sourceElement, targetElement, before));
            } catch (UntranslatableException e) {
                if (!hidesElements) {
                    throw e;
                }
            }
        }
        hidden.forEach((index, element) -> converted.add(Math.min(index, converted.size()), element));
        return converted;
    }

    /**
     * Guesses which earlier element each one is. An equal one has only moved. The rest were changed in place, if as many
     * are left on each side, and otherwise only those that have kept their index were.
     */
    private static int[] origins(List<Bytes> now, List<Bytes> before) {
        Map<Bytes, ArrayDeque<Integer>> unclaimed = new HashMap<>();
        for (int j = 0; j < before.size(); j++) {
            unclaimed
                    .computeIfAbsent(before.get(j), absent -> new ArrayDeque<>())
                    .add(j);
        }
        int[] origins = new int[now.size()];
        Arrays.fill(origins, Named.UNMATCHED);
        boolean sameSize = now.size() == before.size();
        // Among equals, one that has kept its index is itself.
        for (int i = 0; sameSize && i < origins.length; i++) {
            ArrayDeque<Integer> equal = unclaimed.get(now.get(i));
            origins[i] = equal != null && now.get(i).equals(before.get(i)) && equal.remove(i) ? i : Named.UNMATCHED;
        }
        for (int i = 0; i < origins.length; i++) {
            ArrayDeque<Integer> equal = unclaimed.get(now.get(i));
            if (origins[i] == Named.UNMATCHED && equal != null && !equal.isEmpty()) {
                origins[i] = equal.remove();
            }
        }
        int[] successors = Named.reverse(origins, before.size());
        int next = 0;
        for (int i = 0; i < origins.length; i++) {
            if (origins[i] == Named.UNMATCHED && sameSize) {
                while (successors[next] != Named.UNMATCHED) {
                    next++;
                }
                origins[i] = next++;
            } else if (origins[i] == Named.UNMATCHED && i < successors.length && successors[i] == Named.UNMATCHED) {
                origins[i] = i;
            }
        }
        return origins;
    }

    private static Number number(Number value, Shape target) {
        Number converted = switch ((BuiltInCodec) target.codec()) {
            case BYTE -> Byte.valueOf(value.byteValue());
            case SHORT -> Short.valueOf(value.shortValue());
            case INTEGER -> Integer.valueOf(value.intValue());
            case LONG -> Long.valueOf(value.longValue());
            case FLOAT -> Float.valueOf(value.floatValue());
            default -> Double.valueOf(value.doubleValue());
        };
        boolean finite = Double.isFinite(value.doubleValue()) && Double.isFinite(converted.doubleValue());
        boolean same = finite
                ? exact(value).compareTo(exact(converted)) == 0
                : Double.compare(value.doubleValue(), converted.doubleValue()) == 0;
        if (!same) {
            throw new UntranslatableException("no " + target + " is exactly " + value);
        }
        return converted;
    }

    private static BigDecimal exact(Number number) {
        return number instanceof Long whole ? BigDecimal.valueOf(whole) : new BigDecimal(number.doubleValue());
    }

    private int[] match(ShapeCursor target, ShapeCursor source) {
        return matches.computeIfAbsent(target.shape(), absent -> new HashMap<>())
                .computeIfAbsent(source.shape(), absent -> Named.match(target.parts(), source.parts()));
    }

    private static UntranslatableException misfit(ShapeCursor source, ShapeCursor target) {
        return new UntranslatableException("a " + source.shape() + " is no " + target.shape());
    }
}
