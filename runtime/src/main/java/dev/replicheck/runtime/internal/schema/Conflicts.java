package dev.replicheck.runtime.internal.schema;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.codec.ShapeChanges.Demand;
import dev.replicheck.runtime.internal.schema.Pairing.Pair;
import dev.replicheck.runtime.internal.schema.Pairing.Placed;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The conflicts of a newcomer's declarations, which are ours here, with those that it meets. */
public final class Conflicts {
    private final List<String> conflicts = new ArrayList<>();
    // By name, the saved fields that we have no place for, of declarations that we lack.
    private final Map<String, Placed> orphans = new HashMap<>();
    private final Pairing pairing;
    private final Predicate<DeclaredMember> counts;
    private final Demand demand;
    private final String here;
    private final String there;

    Conflicts(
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
        for (Pair pair : pairing.pairs()) {
            Placed other = pair.theirs();
            if (pair.ours() == null
                    && other.member().saved()
                    && counts.test(other.member())
                    && pairing.partnerOfTheirs(other.place()) == null) {
                orphans.putIfAbsent(other.member().name(), other);
            }
        }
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
                findRenamed(ours.get(place));
            } else {
                compareHeads(ours.get(place), other);
            }
        }
        String doubt = pairing.doubt();
        if (doubt != null) {
            conflicts.add(doubt);
        }
        pairing.pairs().forEach(this::compareMembers);
        if (demand == Demand.SIDE_BY_SIDE) {
            requireChunks(ours, gained, here, there);
            requireChunks(theirs, lost, there, here);
        }
    }

    /** Says that a component seems to be another one renamed. */
    public static String renamed(Declaration lost, Declaration gained, DeclaredMember shared) {
        String remedy = gained.head().kind() == Declaration.Kind.CHUNK
                ? "give each field @Persist(formerly = \"" + lost.name() + ".field\")"
                : "give it @SavedAs(value = \"" + gained.name() + "\", formerly = \"" + lost.name() + "\")";
        return gained.name() + " seems to be " + lost.name() + " renamed, since both save " + shared.name()
                + ". If it is, " + remedy + "; if not, keep an empty " + lost.name() + " registered";
    }

    /** Says that a field seems to be another one renamed. */
    public static String renamed(Pair likely) {
        return requireNonNull(likely.ours()).fullName() + " seems to be "
                + likely.theirs().fullName() + " renamed. If it is, give it @Persist(formerly = \""
                + likely.theirs().member().name() + "\")";
    }

    List<String> all() {
        return conflicts;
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
        for (Pair pair : pairing.likelyRenames()) {
            conflicts.add(renamed(pair) + "; if not, make the two changes in two deploys");
        }
    }

    private void requireOptional(Declaration declaration, String where, String whereNot) {
        if (demand == Demand.SIDE_BY_SIDE && declaration.head().kind() == Declaration.Kind.LEVEL) {
            conflicts.add("the level '" + declaration.name() + "' is there " + where + " and not " + whereNot);
        }
    }

    private void findRenamed(Declaration gained) {
        gained.savedFields().stream()
                .flatMap(field -> Stream.concat(Stream.of(field.name()), field.formerly().stream()))
                .map(orphans::get)
                .filter(Objects::nonNull)
                .findFirst()
                .ifPresent(orphan -> conflicts.add(renamed(orphan.owner(), gained, orphan.member())));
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
            conflicts.add(own.name() + " has @Version " + head.version() + " " + here + " and " + version + " " + there
                    + ": a converter works one way, and only on saves");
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
