package dev.replicheck.runtime.internal.state;

import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.internal.codec.Shape;
import dev.replicheck.runtime.internal.codec.ShapeChanges.Demand;
import dev.replicheck.runtime.internal.codec.UntranslatableException;
import dev.replicheck.runtime.internal.schema.Catalogue;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Finds a copy's RPCs by their ids. An id is a hash of the RPC's name and shapes, and not a place, since a call can be on
 * its way while its entity moves to another build. One that is not this build's is looked up among the declarations of
 * the others, and leads to the own RPC of that name with codecs that translate.
 */
public final class RpcSignatures {
    /** Every id has this bit, so that most nonsense is not taken for another build's RPC. */
    private static final int MARK = 1 << 30;

    private final List<Chunk> chunks;
    private final Dialect dialect;
    private final Catalogue catalogue;
    private final Map<Integer, RpcField> foreign = new HashMap<>(0);

    RpcSignatures(List<Chunk> chunks, Dialect dialect, Catalogue catalogue) {
        this.chunks = chunks;
        this.dialect = dialect;
        this.catalogue = catalogue;
    }

    /** Returns the id that an RPC, such as {@code Inventory.give}, has in an entity's first chunk of its class. */
    public static int idOf(String name, List<Shape> shapes) {
        CRC32C crc = new CRC32C();
        crc.update((name + shapes).getBytes(StandardCharsets.UTF_8));
        return ((int) crc.getValue() & (MARK - 1)) | MARK;
    }

    /** Returns the id that an RPC has in one of several chunks of its class. */
    static int idOf(int first, List<Chunk> chunks, int place) {
        int earlier = 0;
        for (int i = 0; i < place; i++) {
            earlier += chunks.get(i).layout() == chunks.get(place).layout() ? 1 : 0;
        }
        return first ^ earlier;
    }

    /**
     * Returns an RPC.
     *
     * @throws UntranslatableException if it may be one that only another build has
     * @throws MalformedDataException if no build can have it
     */
    RpcField find(int id) {
        for (Chunk chunk : chunks) {
            for (RpcField rpc : chunk.rpcs()) {
                if (rpc.id() == id) {
                    return rpc;
                }
            }
        }
        if (id < MARK) {
            throw new MalformedDataException("The entity has no RPC with the id " + id);
        }
        RpcField found = foreign.get(id);
        for (int place = 0; found == null && place < chunks.size(); place++) {
            for (RpcField own : chunks.get(place).rpcs()) {
                found = found != null ? found : declaredIn(catalogue.all(), own, place, candidate -> candidate == id);
            }
        }
        if (found == null) {
            throw new UntranslatableException("This build has no RPC with the id " + id);
        }
        return found;
    }

    /** Returns an RPC as the entity's authority declares it, who may never have heard of this build. */
    RpcField forAuthority(RpcField own) {
        RpcField found = null;
        for (int place = 0; !dialect.isOwn() && found == null && place < chunks.size(); place++) {
            if (chunks.get(place).rpcs().contains(own)) {
                found = declaredIn(dialect.spoken(), own, place, candidate -> true);
            }
        }
        return found == null ? own : found;
    }

    private @Nullable RpcField declaredIn(
            Collection<Declaration> declarations, RpcField own, int place, IntPredicate wanted) {
        Declaration ours = dialect.own().get(place);
        for (Declaration theirs : declarations) {
            boolean namesake = theirs.head().kind() == ours.head().kind()
                    && (ours.isCalled(theirs.name()) || theirs.isCalled(ours.name()));
            DeclaredMember member = namesake ? rpcNamed(own.simpleName(), theirs) : null;
            DeclaredMember ourMember = member == null ? null : rpcNamed(own.simpleName(), ours);
            if (member != null && ourMember != null) {
                int id = idOf(idOf(theirs.name() + "." + member.name(), member.shapes()), chunks, place);
                if (wanted.test(id) && ourMember.conflictWith(member, Demand.SIDE_BY_SIDE, "", "") == null) {
                    return id == own.id() ? own : foreign.computeIfAbsent(id, absent -> own.as(id, member.shapes()));
                }
            }
        }
        return null;
    }

    private static @Nullable DeclaredMember rpcNamed(String name, Declaration declaration) {
        for (DeclaredMember member : declaration.members()) {
            if (member.kind() == DeclaredMember.Kind.RPC && member.name().equals(name)) {
                return member;
            }
        }
        return null;
    }
}
