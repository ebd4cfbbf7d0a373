package dev.replicheck.runtime.internal.state;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.ShapeChanges.Demand;
import dev.replicheck.runtime.internal.codec.UntranslatableException;
import dev.replicheck.runtime.internal.schema.Conflicts;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.schema.Pairing;
import dev.replicheck.runtime.internal.schema.Pairing.Pair;
import dev.replicheck.runtime.internal.schema.Pairing.Placed;
import dev.replicheck.runtime.internal.wire.Blueprint;
import dev.replicheck.runtime.internal.wire.FieldData;
import dev.replicheck.runtime.internal.wire.MapBody;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fills a copy that is loading with a record's fields. Each method throws {@link MalformedDataException}, with the field
 * and both of its shapes, rather than read something as what it is not.
 */
public final class Restoration {
    private static final Logger LOG = LoggerFactory.getLogger(Restoration.class);

    private final Replica replica;
    private final Dialect dialect;

    public Restoration(Replica replica) {
        this.replica = replica;
        dialect = replica.dialect();
    }

    /** Takes the fields, by their full names, of a record that has this build's own declarations. */
    public void fromOwnRecord(Map<String, FieldData> fields) {
        for (ReplicatedField field : replica.fields) {
            FieldData saved = fields.get(field.name());
            if (saved != null && field.layout().persisted()) {
                try {
                    field.restore(saved.kind(), saved.viewers(), saved.body());
                } catch (MalformedDataException e) {
                    throw new MalformedDataException(
                            field.name() + " is " + field.layout().shapesText() + " in this build and in the record: "
                                    + e.getMessage(),
                            e);
                }
            }
        }
    }

    /**
     * Takes the fields of any record.
     *
     * @param fields by their ids among {@code saved}
     */
    public void fromRecord(Blueprint described, List<Declaration> saved, List<FieldData> fields) {
        // A field that is no longer saved begins from its default, and leaves what it saved to one that was called so.
        Pairing pairing = new Pairing(dialect.own(), saved, member -> !member.isField() || member.saved());
        requireNoConflict(pairing);
        Pairing.Merged merged = pairing.merge((ours, theirs) -> ours.isField() || Dialect.fits(ours, theirs));
        Map<Integer, FieldData> byId = new HashMap<>();
        fields.forEach(field -> byId.put(field.id(), field));
        dialect.restoreAs(described, merged.declarations(), () -> {
            for (Pair pair : pairing.pairs()) {
                FieldData data = pair.theirs().member().isField()
                        ? byId.get(pair.theirs().id())
                        : null;
                if (data != null) {
                    restore(data, pair, requireNonNull(merged.fieldIds().get(data.id())));
                }
            }
        });
        warnOfRenames(pairing, replica.name());
    }

    /** Says where a value is that a missing or late former name has left behind, and how to get at it. */
    static void warnOfRenames(Pairing pairing, String entity) {
        for (Pair likely : pairing.likelyRenames()) {
            if (likely.theirs().member().isField()) {
                LOG.warn(
                        "A field of '{}' begins from its default. {}. That helps only entities that this build has not"
                                + " had yet. {}",
                        entity,
                        Conflicts.renamed(likely),
                        wayBackTo(likely.theirs()));
            }
        }
        for (Pair late : pairing.lateRenames()) {
            LOG.warn(
                    "{} of '{}' keeps its own value, not that of {}, since a build had it without that former name. {}",
                    requireNonNull(late.ours()).fullName(),
                    entity,
                    late.theirs().fullName(),
                    wayBackTo(late.theirs()));
        }
    }

    private static String wayBackTo(Placed lost) {
        return "The old value is kept: to read it, declare " + lost.fullName() + " again, or use a converter";
    }

    private static void requireNoConflict(Pairing pairing) {
        boolean shapeless = false;
        for (Pair pair : pairing.pairs()) {
            Placed ours = pair.ours();
            DeclaredMember theirs = pair.theirs().member();
            shapeless |= ours != null && theirs.shapes().contains(Shape.UNKNOWN);
            String conflict = ours == null || !ours.member().saved()
                    ? null
                    : ours.member().conflictWith(theirs, Demand.SOME_SAVES, "in this build", "in the record");
            if (conflict != null) {
                throw new MalformedDataException(requireNonNull(ours).fullName() + " " + conflict);
            }
        }
        String doubt = pairing.doubt();
        // A record without shapes does not say which former names its build had.
        if (doubt != null && !shapeless) {
            throw new MalformedDataException(doubt);
        }
    }

    private void restore(FieldData data, Pair pair, int id) {
        DeclaredMember saved = pair.theirs().member();
        ReplicatedField live = dialect.counterpartOf(id);
        try {
            FieldData whole = ForeignField.translate(data, saved, dialect.spokenField(id), id);
            String hidden = live == null ? null : whyUnreadable(data, requireNonNull(pair.ours()), saved);
            for (FieldData shown : dialect.inward(List.of(whole))) {
                FieldData plain = ForeignField.asSaved(shown);
                requireNonNull(live).restore(plain.kind(), plain.viewers(), plain.body());
            }
            if (hidden == null
                    && live instanceof MapField<?, ?> map
                    && map.size() < MapBody.decode(whole.body()).changes().size()) {
                hidden = "its key has a component that this build lacks";
            }
            if (hidden != null) {
                LOG.warn(
                        "{} of '{}' keeps a value that this build is not shown: {}",
                        requireNonNull(live).name(),
                        replica.name(),
                        hidden);
            }
        } catch (MalformedDataException | UntranslatableException e) {
            Placed ours = requireNonNull(pair.ours(), "A field that is only carried is not read");
            throw new MalformedDataException(
                    ours.fullName() + " " + ours.member().comparedWith(saved, "in this build", "in the record") + ": "
                            + e.getMessage(),
                    e);
        }
    }

    /** Names a constant that only another build has, if there is one; and throws if this build may have renamed it. */
    private static @Nullable String whyUnreadable(FieldData data, Placed ours, DeclaredMember saved) {
        try {
            ForeignField.translate(data, saved, ours.member(), data.id());
            return null;
        } catch (UntranslatableException e) {
            if (ours.member().conflictWith(saved, Demand.EVERY_SAVE, "", "") != null) {
                throw e;
            }
            return e.getMessage();
        }
    }
}
