package dev.replicheck.runtime.internal.codec;

import dev.replicheck.runtime.internal.codec.Shape.Kind;
import dev.replicheck.runtime.internal.codec.Shape.Part;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares the shapes that two builds give one value. */
public final class ShapeChanges {
    private static final List<String> NUMBERS = List.of("Byte", "Short", "Integer", "Long", "Float", "Double");
    // How many bits of a whole number each of those holds exactly.
    private static final List<Integer> EXACT_BITS = List.of(7, 15, 31, 63, 24, 53);
    private static final int FIRST_FRACTIONAL = NUMBERS.indexOf("Float");

    /** What is asked of two shapes. */
    public enum Demand {
        /** Each build reads all that the other writes. */
        SIDE_BY_SIDE,
        /** Ours reads all that theirs has saved. */
        EVERY_SAVE,
        /** Ours may read what theirs has saved, depending on the value. */
        SOME_SAVES
    }

    private ShapeChanges() {}

    /** Says why two shapes do not meet a demand, or returns null if they do. */
    public static @Nullable String conflict(Shape ours, Shape theirs, Demand demand) {
        if (ours.kind() == Kind.UNKNOWN || theirs.kind() == Kind.UNKNOWN || ours.equals(theirs)) {
            return null;
        }
        if (ours.kind() != theirs.kind()) {
            return "the type differs";
        }
        if (ours.parts().isEmpty() && ours.kind() != Kind.RECORD && ours.kind() != Kind.ENUM) {
            return ours.kind() == Kind.BUILT_IN
                    ? numberConflict(ours.name(), theirs.name(), demand)
                    : "the type differs";
        }
        for (List<Shape> sides : List.of(List.of(ours, theirs), List.of(theirs, ours))) {
            List<Part> parts = sides.get(0).parts();
            int[] reused = Named.findReusedName(parts, sides.get(1).parts());
            if (reused.length > 0) {
                return Named.reused(
                        parts.get(reused[0]).name(), parts.get(reused[1]).name());
            }
        }
        int[] partners = Named.match(ours.parts(), theirs.parts());
        for (int i = 0; i < partners.length; i++) {
            Part part = ours.parts().get(i);
            String conflict = partners[i] == Named.UNMATCHED
                    ? null
                    : conflict(part.shape(), theirs.parts().get(partners[i]).shape(), demand);
            if (conflict != null) {
                return part.name().isEmpty() ? conflict : "in " + part.name() + ", " + conflict;
            }
        }
        List<Part> gained = unmatched(ours, partners);
        List<Part> lost =
                unmatched(theirs, Named.reverse(partners, theirs.parts().size()));
        for (List<Part> oneSided : List.of(gained, lost)) {
            for (Part part : oneSided) {
                if (hasCustom(part.shape())) {
                    return "only one build has " + part.name() + ", and the other cannot skip or make up a custom type";
                }
            }
        }
        gained.removeIf(Part::carried);
        lost.removeIf(Part::carried);
        if (gained.isEmpty() || lost.isEmpty() || (ours.kind() == Kind.ENUM && demand == Demand.SOME_SAVES)) {
            return null;
        }
        return lost.get(0).name() + " went as " + gained.get(0).name() + " came. If that is a new name, give it"
                + " @Persist(formerly = ...); if not, make the two changes in two deploys";
    }

    /** Returns whether the same bytes mean the same in both shapes. */
    public static boolean sameBytes(Shape ours, Shape theirs) {
        if (ours.kind() == Kind.UNKNOWN || theirs.kind() == Kind.UNKNOWN || ours.equals(theirs)) {
            return true;
        }
        if (ours.kind() != theirs.kind()
                || ours.parts().size() != theirs.parts().size()
                || ours.parts().isEmpty()) {
            return false;
        }
        int[] partners = Named.match(ours.parts(), theirs.parts());
        for (int i = 0; i < partners.length; i++) {
            Part own = ours.parts().get(i);
            boolean same = ours.kind() == Kind.ENUM
                    ? partners[i] != Named.UNMATCHED
                            && own.name().equals(theirs.parts().get(partners[i]).name())
                    : partners[i] == i
                            && sameBytes(own.shape(), theirs.parts().get(i).shape());
            if (!same) {
                return false;
            }
        }
        return true;
    }

    /** Returns our shape with room for all that only theirs has. The two do not conflict. */
    public static Shape merge(Shape ours, Shape theirs) {
        if (ours.kind() != theirs.kind() || theirs.parts().isEmpty() || ours.equals(theirs)) {
            return ours;
        }
        int[] partners = Named.match(ours.parts(), theirs.parts());
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < partners.length; i++) {
            Part own = ours.parts().get(i);
            Shape shape = partners[i] == Named.UNMATCHED
                    ? own.shape()
                    : merge(own.shape(), theirs.parts().get(partners[i]).shape());
            parts.add(new Part(own.name(), own.formerly(), own.carried(), shape));
        }
        for (Part extra :
                unmatched(theirs, Named.reverse(partners, theirs.parts().size()))) {
            parts.add(new Part(extra.name(), extra.formerly(), true, extra.shape()));
        }
        return ours.with(parts);
    }

    private static @Nullable String numberConflict(String ours, String theirs, Demand demand) {
        int to = NUMBERS.indexOf(ours);
        int from = NUMBERS.indexOf(theirs);
        if (to < 0 || from < 0 || demand == Demand.SIDE_BY_SIDE) {
            return "the type differs";
        }
        boolean widens =
                EXACT_BITS.get(to) > EXACT_BITS.get(from) && (from < FIRST_FRACTIONAL || to >= FIRST_FRACTIONAL);
        return widens || demand == Demand.SOME_SAVES ? null : "not every " + theirs + " is exactly one " + ours;
    }

    private static List<Part> unmatched(Shape shape, int[] partners) {
        List<Part> parts = new ArrayList<>();
        for (int i = 0; i < partners.length; i++) {
            if (partners[i] == Named.UNMATCHED) {
                parts.add(shape.parts().get(i));
            }
        }
        return parts;
    }

    private static boolean hasCustom(Shape shape) {
        return shape.kind() == Kind.CUSTOM || shape.parts().stream().anyMatch(part -> hasCustom(part.shape()));
    }
}
