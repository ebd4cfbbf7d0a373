package dev.replicheck.runtime.internal.game;

import static java.util.Objects.requireNonNull;

import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.schema.Declaration.Head;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.state.Chunk;
import dev.replicheck.runtime.internal.state.ChunkLayout;
import dev.replicheck.runtime.internal.state.RpcSignatures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of each of a game's classes. The traits of RPCs and data sets are only in instances. So a class is
 * declared from a sample, and one that only a node can make is declared again by each instance.
 */
final class Declarations {
    private final Map<Class<?>, Declaration> byClass = new LinkedHashMap<>();
    private final Set<Class<?>> unsampled = new HashSet<>();
    // It follows from its keys alone, so the simulations that share it cannot affect each other.
    private final Map<List<Object>, Declaration> byTraits = new ConcurrentHashMap<>();

    void add(
            Class<?> type,
            Head head,
            @Nullable ChunkLayout layout,
            @Nullable Chunk sample,
            List<DeclaredMember> settings) {
        List<DeclaredMember> members = new ArrayList<>();
        if (layout != null) {
            members.addAll(layout.members(sample == null ? null : sample.traits()));
            if (sample == null && layout.hasTraits()) {
                unsampled.add(type);
            }
        }
        members.addAll(settings);
        byClass.put(type, new Declaration(head, members));
    }

    void requireDistinctRpcs() {
        Map<Integer, String> names = new HashMap<>();
        for (Declaration declaration : byClass.values()) {
            for (DeclaredMember member : declaration.members()) {
                String name = declaration.name() + "." + member.name();
                String other = member.kind() == DeclaredMember.Kind.RPC
                        ? names.put(RpcSignatures.idOf(name, member.shapes()), name)
                        : null;
                if (other != null) {
                    throw new IllegalArgumentException(
                            name + " and " + other + " would have the same id; rename either");
                }
            }
        }
    }

    /** Notes in each declaration which others could be mistaken for it under a new name. */
    void noteLookalikes() {
        List<Declaration> saving = new ArrayList<>();
        byClass.forEach((type, declaration) -> {
            if (!isBuiltIn(type) && !declaration.savedFields().isEmpty()) {
                saving.add(declaration);
            }
        });
        byClass.replaceAll((type, declaration) -> {
            List<String> unlike = new ArrayList<>();
            for (Declaration other : saving.contains(declaration) ? saving : List.<Declaration>of()) {
                if (!other.equals(declaration)
                        && !other.savedFieldsSharedWith(declaration).isEmpty()) {
                    unlike.add(other.name());
                }
            }
            unlike.sort(null);
            Head head = declaration.head();
            return unlike.isEmpty()
                    ? declaration
                    : new Declaration(
                            new Head(head.kind(), head.name(), head.formerly(), head.version(), unlike, head.traits()),
                            declaration.members());
        });
    }

    Collection<Declaration> all() {
        return byClass.values();
    }

    Declaration of(Class<?> type) {
        return requireNonNull(byClass.get(type));
    }

    /** Returns the declaration of a behaviour or a chunk that is prepared. */
    Declaration of(Object holder, ChunkLayout layout) {
        Declaration declared = of(holder.getClass());
        if (!unsampled.contains(holder.getClass())) {
            return declared;
        }
        List<List<String>> traits = Chunk.of(holder).traits();
        return byTraits.computeIfAbsent(List.of(declared, traits), absent -> {
            List<DeclaredMember> members = new ArrayList<>(layout.members(traits));
            members.addAll(declared.members()
                    .subList(members.size(), declared.members().size()));
            return new Declaration(declared.head(), members);
        });
    }

    static boolean isBuiltIn(Class<?> type) {
        return new GameSettings().components.containsKey(type);
    }
}
