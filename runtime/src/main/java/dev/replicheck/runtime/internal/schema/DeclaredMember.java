package dev.replicheck.runtime.internal.schema;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.internal.codec.Named;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.ShapeChanges;
import dev.replicheck.runtime.internal.codec.ShapeChanges.Demand;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A field, an RPC or a setting of a {@link Declaration}.
 *
 * @param formerly as {@code @Persist} has them: {@code field}, or {@code Type.field}
 * @param shapes a variable's value, a map's key and value, or an RPC's arguments and then any answer
 * @param audience the clients that it concerns
 * @param traits what else builds must agree on
 */
public record DeclaredMember(
        Kind kind,
        String name,
        List<String> formerly,
        List<Shape> shapes,
        boolean saved,
        Audience audience,
        List<String> traits)
        implements Named {
    /** The traits of a member that no instance has shown. They agree with any. */
    public static final List<String> UNKNOWN_TRAITS = List.of("traits unknown");

    public static final String UNRELIABLE = "unreliable";

    /** Marks the sending end of a durable RPC. */
    public static final String DURABLE = "durable";

    /** Begins the one trait that changes what a saved value's bytes mean. */
    public static final String QUANTISED = "quantised";

    /** The kinds of member. */
    public enum Kind {
        VARIABLE,
        MAP,
        RPC,
        /** A plain setting, which goes with a spawn. */
        SETTING,
        /** What builds must have the same: a setting of the game, or the default of one that a level leaves out. */
        VALUE;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static DeclaredMember setting(String path, Shape shape) {
        return new DeclaredMember(Kind.SETTING, path, List.of(), List.of(shape), false, Audience.EVERYONE, List.of());
    }

    public static DeclaredMember value(String name, Audience audience, String text) {
        return new DeclaredMember(Kind.VALUE, name, List.of(), List.of(), false, audience, List.of("= " + text));
    }

    public boolean isField() {
        return kind == Kind.VARIABLE || kind == Kind.MAP;
    }

    /** Returns whether records can hold values of it: as a field, or as calls under way. */
    public boolean outlivesABuild() {
        return saved || traits.contains(DURABLE);
    }

    public Shape valueShape() {
        return shapes.get(shapes.size() - 1);
    }

    public boolean isQuantised() {
        return !quantising().isEmpty();
    }

    /** Says why this and another build's member do not meet a demand, with both shapes; or returns null if they do. */
    public @Nullable String conflictWith(DeclaredMember theirs, Demand demand, String here, String there) {
        String reason = reason(theirs, demand);
        return reason == null ? null : comparedWith(theirs, here, there) + ": " + reason;
    }

    /** Returns text such as "is Float in this build and Integer in the record". */
    public String comparedWith(DeclaredMember theirs, String here, String there) {
        boolean audiences = audience != theirs.audience;
        return "is " + describe(audiences) + " " + here + " and " + theirs.describe(audiences) + " " + there;
    }

    /** Returns this with room for what only their member has. */
    DeclaredMember mergedWith(DeclaredMember theirs, boolean staysSaved) {
        List<Shape> merged = new ArrayList<>();
        for (int i = 0; i < shapes.size(); i++) {
            merged.add(ShapeChanges.merge(shapes.get(i), theirs.shapes.get(i)));
        }
        return new DeclaredMember(kind, name, formerly, merged, saved || staysSaved, audience, traits);
    }

    /** Returns this under another name, which remembers the present one. */
    DeclaredMember setAsideAs(String otherName) {
        List<String> names = new ArrayList<>(formerly);
        names.add(0, name);
        return new DeclaredMember(kind, otherName, names, shapes, saved, audience, traits);
    }

    String shapesText() {
        return shapes.stream().map(Shape::toString).collect(Collectors.joining(" => "));
    }

    private @Nullable String reason(DeclaredMember theirs, Demand demand) {
        if (kind != theirs.kind || shapes.size() != theirs.shapes.size()) {
            return kind == Kind.RPC ? "the arguments differ" : "the type differs";
        }
        boolean known = !traits.equals(UNKNOWN_TRAITS) && !theirs.traits.equals(UNKNOWN_TRAITS);
        if (demand == Demand.SIDE_BY_SIDE
                && (audience != theirs.audience || (known && !traits.equals(theirs.traits)))) {
            return kind == Kind.VALUE
                    ? "the values differ"
                    : isField() && audience != theirs.audience ? "the audience differs" : "the traits differ";
        }
        if (known && (!quantising().equals(theirs.quantising()) || (isQuantised() && !shapes.equals(theirs.shapes)))) {
            return "the quantising differs";
        }
        for (int i = 0; i < shapes.size(); i++) {
            String conflict = ShapeChanges.conflict(shapes.get(i), theirs.shapes.get(i), demand);
            if (conflict != null) {
                return conflict;
            }
        }
        return null;
    }

    private List<String> quantising() {
        return traits.stream().filter(trait -> trait.startsWith(QUANTISED)).toList();
    }

    private String describe(boolean withAudience) {
        List<String> notes = new ArrayList<>(traits.equals(UNKNOWN_TRAITS) ? List.of() : traits);
        if (withAudience) {
            notes.add("for " + audience);
        }
        String type = switch (kind) {
            case MAP -> "a map of " + shapesText();
            case RPC -> shapes.isEmpty() ? "an RPC" : "an RPC of " + shapesText();
            case VARIABLE, SETTING, VALUE -> shapesText();
        };
        if (shapes.contains(Shape.UNKNOWN)) {
            type = kind == Kind.MAP ? "a map of an unknown shape" : "of an unknown shape";
        }
        String noted = kind == Kind.VALUE ? String.join("", notes).replaceFirst("^= ", "") : String.join(", ", notes);
        return type.isEmpty() || noted.isEmpty() ? type + noted : type + " (" + noted + ")";
    }
}
