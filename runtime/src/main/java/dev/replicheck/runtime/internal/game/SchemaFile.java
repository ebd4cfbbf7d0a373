package dev.replicheck.runtime.internal.game;

import dev.replicheck.runtime.Audience;
import dev.replicheck.runtime.PersistentEntity;
import dev.replicheck.runtime.codec.MalformedDataException;
import dev.replicheck.runtime.entity.Component;
import dev.replicheck.runtime.internal.schema.Conflicts;
import dev.replicheck.runtime.internal.schema.Declaration;
import dev.replicheck.runtime.internal.schema.Declaration.Head;
import dev.replicheck.runtime.internal.schema.Declaration.Kind;
import dev.replicheck.runtime.internal.schema.DeclaredMember;
import dev.replicheck.runtime.internal.schema.Pairing;
import dev.replicheck.runtime.internal.schema.Pairing.Pair;
import dev.replicheck.runtime.internal.schema.Pairing.Placed;
import dev.replicheck.runtime.internal.schema.Schema;
import dev.replicheck.runtime.internal.schema.SchemaText;
import dev.replicheck.runtime.internal.settings.ComponentSchema;
import dev.replicheck.runtime.internal.settings.FieldPath;
import dev.replicheck.runtime.internal.settings.PlainSettings;
import dev.replicheck.runtime.internal.settings.SettingLimits;
import dev.replicheck.runtime.internal.settings.SettingMember;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A build's schema, with what else decides whether a later build keeps its saves: the limits of its settings, and the
 * saved entities of its levels. Only files hold those, so nodes never refuse each other over them.
 */
public final class SchemaFile {
    private static final String ADDED_TO = "added to ";
    private static final String CONVERT = ". Raise the component's @Version, and give it a converter";

    private final GameDefinition game;
    private final List<Declaration> earlier;
    private final List<String> obstacles = new ArrayList<>();

    private record SavedPlace(String level, String path, List<String> components) {
        boolean isAt(SavedPlace other) {
            return level.equals(other.level) && path.equals(other.path);
        }

        @Override
        public String toString() {
            return "'" + path + "' in the level '" + level + "'";
        }
    }

    private SchemaFile(GameDefinition game, List<Declaration> earlier) {
        this.game = game;
        this.earlier = earlier;
    }

    public static byte[] of(GameDefinition game) {
        List<Declaration> all = new ArrayList<>(game.schema().declarations());
        for (Class<? extends Component> type : game.componentClasses()) {
            List<DeclaredMember> limits = limitsOf(type, SettingMember::isPlain);
            if (!limits.isEmpty()) {
                all.add(new Declaration(Head.of(Kind.LIMITS, game.nameOf(type), additionsOf(type, game)), limits));
            }
        }
        all.addAll(savesOfLevels(game));
        return new Schema(all).bytes();
    }

    /**
     * Lists all that keeps a build from following the one in a file without loss.
     *
     * @param sideBySide whether the two will run together, rather than one after the other has stopped
     * @throws MalformedDataException if the text is no schema
     */
    public static List<String> obstacles(GameDefinition game, String text, boolean sideBySide) {
        SchemaFile file = new SchemaFile(game, SchemaText.parse(text));
        Schema before = new Schema(file.earlier.stream()
                .filter(each -> each.head().kind() != Kind.LIMITS && each.head().kind() != Kind.SAVES)
                .toList());
        file.obstacles.addAll(game.schema().obstaclesToFollowing(before, sideBySide));
        file.compareComponents(before.declarations());
        file.compareLevels();
        return file.obstacles;
    }

    private void compareComponents(List<Declaration> theirs) {
        List<Declaration> ours = game.schema().declarations();
        Pairing pairing = new Pairing(ours, theirs, DeclaredMember::isField);
        // A field that is not saved may have the former name of one that is.
        List<Pair> saved = new Pairing(ours, theirs, DeclaredMember::saved).pairs();
        for (int i = 0; i < saved.size(); i++) {
            Placed lost = saved.get(i).theirs();
            Declaration owner = pairing.partnerOfTheirs(lost.place());
            if (lost.member().saved() && saved.get(i).ours() == null && !isConverted(owner, lost.owner())) {
                findUnsaved(lost, pairing.pairs().get(i).ours(), owner);
            }
        }
        for (Class<? extends Component> type : game.componentClasses()) {
            Declaration own = game.declarationOf(type);
            Declaration other = pairing.partnerOfOurs(ours.indexOf(own));
            List<String> addedBefore =
                    other == null ? List.of() : limitsBefore(other).head().traits();
            Map<String, DeclaredMember> now = byName(limitsOf(type, setting -> true));
            if (!addedBefore.containsAll(additionsOf(type, game))) {
                // Saved entities gain it with no settings at all.
                requireDefaults(type, now, Set.of());
            }
            if (other == null) {
                findRenamedComponent(own, now, theirs, pairing);
            } else if (!isConverted(own, other)) {
                Map<String, DeclaredMember> before = byName(limitsBefore(other).members());
                requireDefaults(type, now, before.keySet());
                before.values().forEach(setting -> compareSetting(own, setting, now, before.keySet()));
            }
        }
    }

    private void findUnsaved(Placed lost, @Nullable Placed namesake, @Nullable Declaration owner) {
        String name = lost.member().name();
        if (namesake != null) {
            obstacles.add(namesake.fullName() + " has @Persist before and not now, so it would begin from its default."
                    + " If you mean that, give it another name");
        } else if (owner != null
                && owner.members().stream()
                        .anyMatch(own ->
                                own.kind() == DeclaredMember.Kind.SETTING && FieldPath.isWithin(own.name(), name))) {
            obstacles.add(owner.name() + "." + name + " is a setting now and a variable before" + CONVERT);
        }
    }

    private void compareSetting(
            Declaration own, DeclaredMember setting, Map<String, DeclaredMember> now, Set<String> before) {
        String path = setting.name();
        String fullName = own.name() + "." + path;
        DeclaredMember kept = now.get(path);
        if (kept != null) {
            SettingLimits.narrowings(fullName, kept, setting).forEach(each -> obstacles.add(each + CONVERT));
        } else if (own.members().stream()
                .anyMatch(field -> field.isField() && field.name().equals(path))) {
            obstacles.add(fullName + " is a variable now and a setting before" + CONVERT);
        } else {
            now.values().stream()
                    .filter(gained -> !before.contains(gained.name())
                            && gained.shapes().equals(setting.shapes())
                            && SettingLimits.parentOf(gained.name()).equals(SettingLimits.parentOf(path)))
                    .forEach(gained -> obstacles.add(own.name() + "." + gained.name() + " seems to be " + fullName
                            + " renamed. If it is, give it @Setting(name = \""
                            + FieldPath.last(path)
                            + "\"); if not, make the two changes in two deploys"));
        }
    }

    private void requireDefaults(Class<? extends Component> type, Map<String, DeclaredMember> now, Set<String> before) {
        List<DeclaredMember> gained = new ArrayList<>(limitsOf(type, SettingMember::isPlain));
        gained.removeIf(setting -> before.contains(setting.name()));
        Component sample = gained.isEmpty() ? null : game.sampleOf(type);
        Set<String> defaults =
                sample == null ? now.keySet() : PlainSettings.defaults(sample).keySet();
        for (DeclaredMember setting : gained) {
            String parent = SettingLimits.parentOf(setting.name());
            boolean required = setting.name().contains(SettingLimits.ITEMS)
                    ? SettingLimits.isRequiredOfItems(setting)
                    : defaults.stream().noneMatch(leaf -> FieldPath.isWithin(leaf, setting.name()));
            String obstacle = game.nameOf(type) + "." + setting.name()
                    + " is new and has no valid default, so no saved entity has a value for it";
            if (required && (parent.isEmpty() || before.contains(parent)) && !obstacles.contains(obstacle)) {
                obstacles.add(obstacle);
            }
        }
    }

    /** {@link Conflicts} finds those that have saved fields. */
    private void findRenamedComponent(
            Declaration gained, Map<String, DeclaredMember> now, List<Declaration> theirs, Pairing pairing) {
        for (int place = 0; place < theirs.size(); place++) {
            Declaration lost = theirs.get(place);
            List<DeclaredMember> settings = limitsBefore(lost).members();
            if (lost.head().kind() == Kind.COMPONENT
                    && pairing.partnerOfTheirs(place) == null
                    && lost.savedFields().isEmpty()
                    && !settings.isEmpty()
                    && now.keySet().containsAll(byName(settings).keySet())) {
                obstacles.add(Conflicts.renamed(lost, gained, settings.get(0)));
            }
        }
    }

    private void compareLevels() {
        List<SavedPlace> before = placesIn(earlier);
        List<SavedPlace> now = placesIn(savesOfLevels(game));
        List<SavedPlace> gained = new ArrayList<>(now);
        gained.removeIf(place -> before.stream().anyMatch(place::isAt));
        before.removeIf(place -> now.stream().anyMatch(place::isAt));
        for (SavedPlace lost : before) {
            if (game.levels().stream()
                    .anyMatch(level -> level.slice().name().equals(lost.level)
                            && level.slice().paths().contains(lost.path))) {
                obstacles.add(lost + " has a PersistentEntity before and not now. If you mean that, give it another"
                        + " name");
                continue;
            }
            gained.stream()
                    .filter(place -> place.path.equals(lost.path))
                    .findFirst()
                    .or(() -> gained.stream()
                            .filter(place -> place.components.equals(lost.components)
                                    || !Collections.disjoint(place.components, lost.components))
                            .findFirst())
                    .ifPresent(place -> obstacles.add(place + " seems to be " + lost
                            + " renamed, and would begin without its save. If it is, keep the old name; if not, delete"
                            + " the old one's line from the schema file"));
        }
    }

    private Declaration limitsBefore(Declaration component) {
        return earlier.stream()
                .filter(each -> each.head().kind() == Kind.LIMITS && each.name().equals(component.name()))
                .findFirst()
                .orElseGet(() -> new Declaration(Head.of(Kind.LIMITS, component.name(), List.of()), List.of()));
    }

    private static boolean isConverted(@Nullable Declaration own, Declaration other) {
        return own != null && own.head().version() > other.head().version();
    }

    private static List<DeclaredMember> limitsOf(Class<? extends Component> type, Predicate<SettingMember> chosen) {
        return ComponentSchema.of(type).settings().stream()
                .filter(chosen)
                .flatMap(setting -> SettingLimits.of(setting).stream())
                .toList();
    }

    private static List<String> additionsOf(Class<? extends Component> type, GameDefinition game) {
        return game.additions().stream()
                .filter(addition -> addition.added() == type)
                .map(addition -> ADDED_TO + game.nameOf(addition.existing()))
                .toList();
    }

    /** Each saved entity is a member, whose traits are the game's own components on it. */
    private static List<Declaration> savesOfLevels(GameDefinition game) {
        List<Declaration> all = new ArrayList<>();
        for (Level level : game.levels()) {
            List<DeclaredMember> entities = new ArrayList<>();
            for (String path : level.networked()) {
                List<Class<? extends Component>> types = game.componentsOf(level, path);
                List<String> own = types.stream()
                        .filter(type -> !Declarations.isBuiltIn(type))
                        .map(type -> "has " + game.nameOf(type))
                        .toList();
                if (types.contains(PersistentEntity.class)) {
                    entities.add(new DeclaredMember(
                            DeclaredMember.Kind.VALUE, path, List.of(), List.of(), false, Audience.EVERYONE, own));
                }
            }
            all.add(new Declaration(Head.of(Kind.SAVES, level.slice().name(), List.of()), entities));
        }
        return all;
    }

    private static List<SavedPlace> placesIn(List<Declaration> declarations) {
        List<SavedPlace> places = new ArrayList<>();
        for (Declaration level : declarations) {
            if (level.head().kind() == Kind.SAVES) {
                level.members().forEach(it -> places.add(new SavedPlace(level.name(), it.name(), it.traits())));
            }
        }
        return places;
    }

    private static Map<String, DeclaredMember> byName(List<DeclaredMember> members) {
        Map<String, DeclaredMember> byName = new LinkedHashMap<>();
        members.forEach(member -> byName.put(member.name(), member));
        return byName;
    }
}
