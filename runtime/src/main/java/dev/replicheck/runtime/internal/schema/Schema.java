package dev.replicheck.runtime.internal.schema;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.ShapeChanges.Demand;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that one build declares, and where that conflicts with another's. It never changes. */
public final class Schema {
    // A stranger's schema is read before its login is checked, so it may not be far larger than any build's.
    private static final int CLIENT_ALLOWANCE_BYTES = 128 << 10;

    private final List<Declaration> declarations;
    private final byte[] bytes;
    private final boolean hasUnreliable;
    // In a deploy, nearly every hello that is not of this build is of one other. Threads may overwrite each other's.
    private volatile @Nullable Parsed lastOther;

    private record Parsed(byte[] text, Schema schema) {}

    public Schema(List<Declaration> declarations) {
        this.declarations = declarations.stream()
                .sorted(Comparator.comparing((Declaration each) -> each.head().kind())
                        .thenComparing(Declaration::name))
                .toList();
        StringBuilder body = new StringBuilder();
        boolean unreliable = false;
        for (Declaration declaration : this.declarations) {
            body.append(declaration);
            for (DeclaredMember member : declaration.members()) {
                unreliable |= member.traits().contains(DeclaredMember.UNRELIABLE)
                        || member.traits().equals(DeclaredMember.UNKNOWN_TRAITS);
            }
        }
        hasUnreliable = unreliable;
        bytes = SchemaText.document(body).getBytes(StandardCharsets.UTF_8);
    }

    public List<Declaration> declarations() {
        return declarations;
    }

    /** Returns whether a field or an RPC is unreliable, or may turn out to be. */
    public boolean hasUnreliable() {
        return hasUnreliable;
    }

    /** Returns the text as a hello or a file holds it. Nobody changes the array. */
    public byte[] bytes() {
        return bytes;
    }

    /** Reads a peer's schema, which is most often this very one, or throws {@link MalformedDataException}. */
    Schema ofPeer(byte[] text) {
        if (Arrays.equals(text, bytes)) {
            return this;
        }
        Parsed last = lastOther;
        if (last != null && Arrays.equals(text, last.text)) {
            return last.schema;
        }
        try {
            Schema parsed = new Schema(SchemaText.parse(new String(text, StandardCharsets.UTF_8)));
            lastOther = new Parsed(text, parsed);
            return parsed;
        } catch (MalformedDataException e) {
            throw new MalformedDataException("Its schema cannot be read: " + e.getMessage(), e);
        }
    }

    /** Says why a worker or gateway cannot run beside this build, or returns null if it can. */
    public @Nullable String refusalOfServer(byte[] theirs) {
        return refusal(ofPeer(theirs), member -> true);
    }

    /** Says why a client cannot play with this build, or returns null if it can. */
    public @Nullable String refusalOfClient(byte[] theirs, boolean getsMaps) {
        long limit = 2L * bytes.length + CLIENT_ALLOWANCE_BYTES;
        if (theirs.length > limit) {
            return "its schema takes " + theirs.length + " bytes, which passes the limit of " + limit;
        }
        return refusal(
                ofPeer(theirs),
                member -> member.audience() != Audience.WORKERS
                        && (getsMaps || member.kind() != DeclaredMember.Kind.MAP));
    }

    /**
     * Lists all that keeps this build from following an earlier one without loss.
     *
     * @param sideBySide whether the two will run together, rather than one after the other has stopped
     */
    public List<String> obstaclesToFollowing(Schema earlier, boolean sideBySide) {
        Predicate<DeclaredMember> counts = member -> sideBySide || member.outlivesABuild();
        Conflicts comparison = new Conflicts(
                declarations,
                earlier.declarations,
                counts,
                sideBySide ? Demand.SIDE_BY_SIDE : Demand.EVERY_SAVE,
                "now",
                "before");
        comparison.findRenamedFields();
        return comparison.all();
    }

    private @Nullable String refusal(Schema theirs, Predicate<DeclaredMember> counts) {
        if (theirs == this) {
            return null;
        }
        List<String> conflicts = new Conflicts(
                        theirs.declarations,
                        declarations,
                        counts,
                        Demand.SIDE_BY_SIDE,
                        "in its build",
                        "in the cluster")
                .all();
        return conflicts.isEmpty()
                ? null
                : conflicts.get(0) + (conflicts.size() == 1 ? "" : " (and " + (conflicts.size() - 1) + " more)");
    }
}
