package dev.replicheck.runtime.internal.schema;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.ShapeChanges.Demand;
import dev.replicheck.runtime.internal.schema.Pairing.Pair;
import dev.replicheck.runtime.internal.schema.Pairing.Placed;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** All that one build declares, and where that conflicts with another's. It never changes. */
public final class Schema {
    private final List<Declaration> declarations;
    private final byte[] bytes;

    public Schema(List<Declaration> declarations) {
        this.declarations = declarations.stream()
                .sorted(Comparator.comparing((Declaration each) -> each.head().kind())
                        .thenComparing(Declaration::name))
                .toList();
        StringBuilder body = new StringBuilder();
        this.declarations.forEach(body::append);
        bytes = SchemaText.document(body).getBytes(StandardCharsets.UTF_8);
    }

    public List<Declaration> declarations() {
        return declarations;
    }

    /** Returns the text as a hello or a file holds it. Nobody changes the array. */
    public byte[] bytes() {
        return bytes;
    }

    /** Reads a peer's schema, which is most often this very one, or throws {@link MalformedDataException}. */
    public Schema ofPeer(byte[] text) {
        if (Arrays.equals(text, bytes)) {
            return this;
        }
        try {
            return new Schema(SchemaText.parse(new String(text, StandardCharsets.UTF_8)));
        } catch (MalformedDataException e) {
            throw new MalformedDataException("Its schema cannot be read: " + e.getMessage(), e);
        }
    }

    /** Says why a worker or gateway cannot run beside this build, or returns null if it can. */
    public @Nullable String refusalOfServer(Schema theirs) {
        return refusal(theirs, member -> true);
    }

    /** Says why a client cannot play with this build, or returns null if it can. */
    public @Nullable String refusalOfClient(Schema theirs, boolean getsMaps) {
        return refusal(
                theirs,
                member -> member.audience() != Audience.WORKERS
                        && (getsMaps || member.kind() != DeclaredMember.Kind.MAP));
    }

    /**
     * Lists all that keeps this build from following an earlier one without loss.
     *
     * @param sideBySide whether the two will run together, rather than one after the other has stopped
     */
    public List<String> obstaclesToFollowing(Schema earlier, boolean sideBySide) {
        Predicate<DeclaredMember> counts = member -> sideBySide || member.saved();
        Comparison comparison = new Comparison(
                declarations,
                earlier.declarations,
                counts,
                sideBySide ? Demand.SIDE_BY_SIDE : Demand.EVERY_SAVE,
                "now",
                "before");
        comparison.findRenamedFields();
        return comparison.conflicts;
    }

    private @Nullable String refusal(Schema theirs, Predicate<DeclaredMember> counts) {
        if (theirs == this) {
            return null;
        }
        List<String> conflicts = new Comparison(
                        theirs.declarations,
                        declarations,
                        counts,
                        Demand.SIDE_BY_SIDE,
                        "in its build",
                        "in the cluster")
                .conflicts;
        return conflicts.isEmpty()
                ? null
                : conflicts.get(0) + (conflicts.size() == 1 ? "" : " (and " + (conflicts.size() - 1) + " more)");
    }

    /** Says that a component seems to be another one renamed. */
    public static String renamed(Declaration lost, Declaration gained, DeclaredMember shared) {
        String remedy = gained.head().kind() == Declaration.Kind.CHUNK
                ? "give each field @Persist(formerly = \"" + lost.name() + ".field\")"
                : "give it @SavedAs(value = \"" + gained.name() + "\", formerly = \"" + lost.name() + "\")";
        return gained.name() + " seems to be " + lost.name() + " renamed, since both save " + shared.name()
                + ". If it is, " + remedy + "; if not, keep an empty " + lost.name() + " registered";
    }

    /** The conflicts of a newcomer's declarations, which are ours here, with those that it meets. */
    private static final class Comparison {
        final List<String> conflicts = new ArrayList<>();
        private final Pairing pairing;
        private final Predicate<DeclaredMember> counts;
        private final Demand demand;
        private final String here;
        private final String there;

        Comparison(
                List<Declaration> ours,
                List<Declaration> theirs,
                Predicate<DeclaredMember> counts,
                Demand demand,
                String here,
                String there) {
            this.counts = counts;
            this.demand = demand;
            this.here = here;
            this.there = there;
            pairing = new Pairing(ours, theirs, counts);
            List<Declaration> lost = new ArrayList<>();
            List<Declaration> gained = new ArrayList<>();
            for (int place = 0; place < theirs.size(); place++) {
                if (pairing.partnerOfTheirs(place) == null) {
                    lost.add(theirs.get(place));
                    requireOptional(theirs.get(place), there, here);
                }
            }
            for (int place = 0; place < ours.size(); place++) {
                Declaration other = pairing.partnerOfOurs(place);
                if (other == null) {
                    gained.add(ours.get(place));
                    requireOptional(ours.get(place), here, there);
                    findRenamed(ours.get(place), lost);
                } else {
                    compareHeads(ours.get(place), other);
                }
            }
            pairing.pairs().forEach(this::compareMembers);
            if (demand == Demand.SIDE_BY_SIDE) {
                requireChunks(ours, gained, here, there);
                requireChunks(theirs, lost, there, here);
            }
        }

        /** A build can do without a chunk only if it does without the chunk's component too. */
        private void requireChunks(List<Declaration> all, List<Declaration> oneSided, String where, String whereNot) {
            Predicate<Declaration> bindable = each -> each.head().traits().contains(Declaration.BINDABLE);
            if (all.stream().anyMatch(bindable) && oneSided.stream().noneMatch(bindable)) {
                oneSided.stream()
                        .filter(each -> each.head().kind() == Declaration.Kind.CHUNK)
                        .forEach(chunk -> conflicts.add(
                                "the chunk " + chunk.name() + " is registered " + where + " and not " + whereNot));
            }
        }

        /** A saved field that goes as another of its shape comes would begin again from its default. */
        void findRenamedFields() {
            for (Pair pair : pairing.pairs()) {
                Placed lost = pair.theirs();
                for (Placed gained :
                        pair.ours() == null && lost.member().saved() ? pairing.onlyOurs() : List.<Placed>of()) {
                    if (gained.member().saved()
                            && gained.owner().equals(pairing.partnerOfTheirs(lost.place()))
                            && !isConverted(gained.owner(), lost.owner())
                            && gained.member().shapes().equals(lost.member().shapes())) {
                        conflicts.add(
                                gained.fullName() + " seems to be " + lost.fullName() + " renamed. If it is, give it"
                                        + " @Persist(formerly = \""
                                        + lost.member().name() + "\"); if not, make the two changes in"
                                        + " two deploys");
                    }
                }
            }
        }

        private void requireOptional(Declaration declaration, String where, String whereNot) {
            if (demand == Demand.SIDE_BY_SIDE && declaration.head().kind() == Declaration.Kind.LEVEL) {
                conflicts.add("the level '" + declaration.name() + "' is there " + where + " and not " + whereNot);
            }
        }

        private void findRenamed(Declaration gained, List<Declaration> lost) {
            for (Declaration candidate : lost) {
                gained.savedFieldsSharedWith(candidate).stream()
                        .filter(shared -> counts.test(shared) && isLost(candidate, shared))
                        .findFirst()
                        .ifPresent(shared -> conflicts.add(renamed(candidate, gained, shared)));
            }
        }

        private boolean isLost(Declaration owner, DeclaredMember member) {
            return pairing.pairs().stream()
                    .anyMatch(pair -> pair.ours() == null
                            && pair.theirs().owner().equals(owner)
                            && pair.theirs().member().equals(member));
        }

        private void compareHeads(Declaration own, Declaration other) {
            Declaration.Head head = own.head();
            boolean sideBySide = demand == Demand.SIDE_BY_SIDE;
            if (sideBySide && !head.traits().equals(other.head().traits())) {
                conflicts.add(
                        head.kind() == Declaration.Kind.LEVEL
                                ? "its export of the level '" + own.name() + "' differs from "
                                        + (there.equals("before") ? "the one before" : "the cluster's")
                                : own.name() + " is " + traitsOf(own) + " " + here + " and " + traitsOf(other) + " "
                                        + there);
            }
            int version = other.head().version();
            boolean matters = other.members().stream()
                    .anyMatch(member ->
                            member.kind() == DeclaredMember.Kind.SETTING || (member.saved() && counts.test(member)));
            if (matters && (sideBySide ? head.version() != version : head.version() < version)) {
                conflicts.add(own.name() + " has @Version " + head.version() + " " + here + " and " + version + " "
                        + there + ": a converter works one way, and only on saves");
            }
        }

        private void compareMembers(Pair pair) {
            Placed own = pair.ours();
            if (own == null
                    || (demand != Demand.SIDE_BY_SIDE
                            && isConverted(own.owner(), pair.theirs().owner()))) {
                return;
            }
            String conflict = own.member().conflictWith(pair.theirs().member(), demand, here, there);
            if (conflict != null) {
                boolean level = own.owner().head().kind() == Declaration.Kind.LEVEL;
                conflicts.add((level
                                ? own.member().name() + ", which the level '"
                                        + own.owner().name() + "' leaves out,"
                                : own.fullName())
                        + " " + conflict);
            }
        }

        private static String traitsOf(Declaration declaration) {
            return declaration.head().traits().isEmpty()
                    ? "not"
                    : String.join(", ", declaration.head().traits());
        }

        private static boolean isConverted(Declaration own, Declaration other) {
            return own.head().version() > other.head().version();
        }
    }
}
