package dev.replicheck.runtime.internal.schema;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.internal.codec.Named;
import dev.replicheck.runtime.internal.codec.Shape;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** What one build says of a component, a chunk or a level. It never changes. Its fields come first, in the order of their ids. */
public final class Declaration implements Named {
    /** The trait of a component that has an explicit chunk. */
    public static final String BINDABLE = "NetBindable";

    /** The kinds of declaration. */
    public enum Kind {
        COMPONENT,
        CHUNK,
        /** Every build must have the same ones. */
        LEVEL,
        GAME,
        /** What a component's plain settings accept. Only schema files have it. */
        LIMITS,
        /** The saved entities of a level. Only schema files have it. */
        SAVES;

        String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * All but the members.
     *
     * @param unlike the build's other components that save a field of the same name, and so are not this one renamed
     */
    public record Head(
            Kind kind, String name, List<String> formerly, int version, List<String> unlike, List<String> traits) {
        public static Head of(Kind kind, String name, List<String> traits) {
            return new Head(kind, name, List.of(), 1, List.of(), traits);
        }
    }

    private final Head head;
    private final List<DeclaredMember> members;
    private final String text;
    private final int fingerprint;
    // Threads may each compute it, and all get the same.
    private @Nullable String savedText;

    public Declaration(Head head, List<DeclaredMember> members) {
        this.head = head;
        this.members = List.copyOf(members);
        text = SchemaText.of(head, members);
        CRC32C crc = new CRC32C();
        crc.update(text.getBytes(StandardCharsets.UTF_8));
        fingerprint = (int) crc.getValue();
    }

    public Head head() {
        return head;
    }

    @Override
    public String name() {
        return head.name();
    }

    @Override
    public List<String> formerly() {
        return head.formerly();
    }

    public List<DeclaredMember> members() {
        return members;
    }

    /** Returns what stands for this in an entity's blueprint. */
    public int fingerprint() {
        return fingerprint;
    }

    public boolean isCalled(String name) {
        return name().equals(name) || formerly().contains(name);
    }

    public List<DeclaredMember> savedFields() {
        return members.stream().filter(DeclaredMember::saved).toList();
    }

    /** Returns the saved fields of {@code other} that this saves too, under a present or former name. */
    public List<DeclaredMember> savedFieldsSharedWith(Declaration other) {
        List<DeclaredMember> theirs = other.savedFields();
        List<DeclaredMember> shared = new ArrayList<>();
        for (int partner : Named.match(savedFields(), theirs)) {
            if (partner != UNMATCHED) {
                shared.add(theirs.get(partner));
            }
        }
        return shared;
    }

    /** Returns the part of the text that a record needs, which may be none. */
    String savedText() {
        String known = savedText;
        if (known == null) {
            List<DeclaredMember> kept = members.stream()
                    .filter(member -> member.saved() || member.kind() == DeclaredMember.Kind.SETTING)
                    .toList();
            known = kept.isEmpty() && head.version() == 1 && formerly().isEmpty() ? "" : SchemaText.of(head, kept);
            savedText = known;
        }
        return known;
    }

    /** Returns the text without what only workers know of. Such a field keeps its place, since ids count it. */
    String textForClients() {
        List<DeclaredMember> shown = new ArrayList<>();
        for (DeclaredMember member : members) {
            if (member.audience() != Audience.WORKERS) {
                shown.add(member);
            } else if (member.isField()) {
                shown.add(new DeclaredMember(
                        DeclaredMember.Kind.VARIABLE,
                        "_",
                        List.of(),
                        List.of(Shape.UNKNOWN),
                        false,
                        Audience.WORKERS,
                        List.of()));
            }
        }
        return SchemaText.of(
                new Head(head.kind(), name(), formerly(), head.version(), List.of(), head.traits()), shown);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Declaration that && fingerprint == that.fingerprint && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return fingerprint;
    }

    @Override
    public String toString() {
        return text;
    }
}
