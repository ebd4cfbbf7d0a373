package dev.replicheck.specs.entity;

import static dev.replicheck.specs.entity.Parts.instantiate;
import static dev.replicheck.specs.entity.Parts.library;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.replicheck.runtime.edit.EditedSlice;
import dev.replicheck.runtime.edit.Editor;
import dev.replicheck.runtime.entity.EntityId;
import dev.replicheck.runtime.math.Vec3;
import dev.replicheck.runtime.reflect.FieldInfo;
import dev.replicheck.runtime.slice.Slice;
import dev.replicheck.runtime.slice.SliceInstance;
import dev.replicheck.runtime.slice.SliceLibrary;
import dev.replicheck.specs.entity.Parts.Engine;
import dev.replicheck.specs.entity.Parts.Health;
import dev.replicheck.specs.entity.Parts.Turret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("E9")
class SliceTest {
    private final Editor editor = new Editor(library(
            "gun.json", """
            {"entities": {"mount": {"Health": {}}, "barrel": {"Turret": {"damage": 5, "guards": "mount"}}}}""",
            "ship.json", """
            {"instances": {"left": {"slice": "gun"}, "right": {"slice": "gun"}}}""",
            "fleet.json", """
            {"instances": {"flagship": {"slice": "ship"}}}"""));
    private final EditedSlice gun = editor.open("gun");
    private final EditedSlice ship = editor.open("ship");
    private final EditedSlice fleet = editor.open("fleet");

    @Test
    void aChangeToABaseCascadesExceptWhereItIsOverridden() {
        ship.set("left/barrel/Turret.damage", 7);

        gun.set("barrel/Turret.damage", 20);

        assertThat(turret("left").damage).isEqualTo(7);
        assertThat(turret("right").damage).isEqualTo(20);
    }

    @Test
    void anOverrideOfOneMemberLetsTheOthersCascade() {
        ship.set("left/barrel/Turret.muzzle", new Vec3(-3, 0, 1));

        gun.set("barrel/Turret.muzzle", new Vec3(1, 2, 3));

        assertThat(turret("left").muzzle).isEqualTo(new Vec3(-3, 2, 3));
    }

    @Test
    void aValueEqualToTheBasesIsAnOverrideOnlyIfForced() {
        ship.set("left/barrel/Turret.damage", 7);
        ship.set("left/barrel/Turret.damage", 5);
        ship.set("left/barrel/Turret.guards", "left/mount");
        ship.forceOverride("right/barrel/Turret.damage");
        ship.set("right/barrel/Turret.damage", 5);

        gun.set("barrel/Turret.damage", 20);

        assertThat(ship.isOverridden("left/barrel/Turret.guards")).isFalse();
        assertThat(turret("left").damage).isEqualTo(20);
        assertThat(turret("right").damage).isEqualTo(5);

        ship.revert("right/barrel/Turret.damage");
        assertThat(turret("right").damage).isEqualTo(20);
    }

    @Test
    void preventWinsOverForceAtAnyDepth() {
        fleet.set("flagship/left/barrel/Turret.damage", 9);
        fleet.forceOverride("flagship/left/barrel/Turret.damage");

        gun.preventOverride("barrel/Turret.damage");

        assertThat(turret("left").damage).isEqualTo(5);
        assertThat(fleet.snapshot().preventedOverrides()).containsExactly("flagship/left/barrel/Turret.damage");
        assertThatThrownBy(() -> ship.set("right/barrel/Turret.damage", 6))
                .hasMessage("right/barrel/Turret.damage: the slice 'gun' prevents overriding it");
        assertThat(ship.fields("right/barrel"))
                .filteredOn(field -> !field.editable())
                .extracting(FieldInfo::path)
                .containsExactly("right/barrel/Turret.damage", "right/barrel/Turret.model");

        gun.allowOverride("barrel/Turret.damage");
        assertThat(turret("left").damage).isEqualTo(9);
    }

    @Test
    void aReferenceStaysWithinItsInstanceUnlessAnOverridePointsElsewhere() {
        ship.set("right/barrel/Turret.guards", "left/mount");

        EntityId leftMount =
                instantiate(fleet.snapshot()).entity("flagship/left/mount").id();

        assertThat(turret("left").guards.id()).isEqualTo(leftMount);
        assertThat(turret("right").guards.id()).isEqualTo(leftMount);
    }

    @Test
    void anInstanceCanAddAndRemoveComponentsAndEntities() {
        ship.addComponent("left/mount", Engine.class);
        ship.set(ship.addComponent("left/mount", Health.class) + ".max", 3);
        ship.removeComponent("right/barrel/Turret");
        ship.removeEntity("right/mount");

        SliceInstance built = instantiate(ship.snapshot());

        assertThat(ship.snapshot().paths()).containsExactly("left/mount", "left/barrel", "right/barrel");
        assertThat(built.entity("left/mount").components()).hasSize(3);
        assertThat(ship.get("left/mount/Health-2.max")).isEqualTo(3);
        assertThat(built.entity("right/barrel").components()).isEmpty();
    }

    @Test
    void anEditToABaseThatWouldBreakAnInstanceIsRefused() {
        fleet.set("flagship/left/barrel/Turret.damage", 9);

        assertThatThrownBy(() -> gun.removeEntity("barrel")).hasMessageContaining("'flagship/left/barrel'");
        assertThat(gun.snapshot().paths()).contains("barrel");
    }

    @Test
    void aCycleIsRefused() {
        assertThatThrownBy(() -> gun.addInstance("escort", "fleet"))
                .hasMessageEndingWith("slices contain each other: gun -> fleet -> ship -> gun");
        assertThatThrownBy(() -> library("a.json", "{\"instances\": {\"me\": {\"slice\": \"a\"}}}")
                        .load("a"))
                .hasMessage("a.json:1: me: slices contain each other: a -> a");
    }

    @Test
    void nestingAndExpansionAreLimited() {
        assertThat(tower(16, 1, "").paths()).hasSize(1);
        assertThatThrownBy(() -> tower(17, 1, "")).hasMessageEndingWith("slices nest more than 16 deep");
        assertThatThrownBy(() -> tower(16, 10, "")).hasMessageEndingWith("expands to more than 65536 entities");

        String heavy = "<Everything><grid>" + "<item/>".repeat(5_000) + "</grid></Everything>";
        assertThatThrownBy(() -> tower(4, 10, heavy)).hasMessageEndingWith("expands to more than 4000000 values");
    }

    @Test
    void soAreThePathsThatLongNamesMake() {
        String longest = "n".repeat(127);
        assertThatThrownBy(() -> SliceLibrary.ofTexts(Parts.TYPES, towerFiles(16, 2, "", longest))
                        .load("s16"))
                .hasMessageEndingWith(
                        "paths expand to more than 32000000 characters; use shorter names or fewer levels");
    }

    @Test
    void aTypoInALongPathIsShownWhereItIs() {
        String longest = "n".repeat(127);
        Map<String, String> files = towerFiles(12, 2, "", longest);
        files.put(
                "top.xml",
                "<slice><instance name='t' slice='s12'><override entity='" + (longest + "1/").repeat(11)
                        + "ee'/></instance></slice>");

        assertThatThrownBy(() -> SliceLibrary.ofTexts(Parts.TYPES, files).load("top"))
                .hasMessageMatching(".*unknown entity '\\.\\.\\.n+1/ee'; did you mean '\\.\\.\\.n+1/e'\\?");
    }

    @Test
    void anExtensionMayBeInAnyCase(@TempDir Path folder) throws IOException {
        gun.snapshot().save(folder.resolve("gun.JSON"));
        SliceLibrary saved = SliceLibrary.inFolder(Parts.TYPES, folder);
        Editor other = new Editor(saved);
        other.open("gun.JSON").set("barrel/Turret.damage", 9);
        other.save();

        assertThat(instantiate(saved.load("gun")).get("barrel", Turret.class).damage)
                .isEqualTo(9);
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files).map(file -> file.getFileName().toString()).containsExactly("gun.JSON");
        }
        assertThatThrownBy(() -> library("a.json", "{}", "a.Json", "{ }").load("a"))
                .hasMessageEndingWith("is in a.json and a.Json; keep one");
    }

    /** Loads a stack of slices, each of which holds the one below it {@code copies} times. */
    private static Slice tower(int height, int copies, String components) {
        return SliceLibrary.ofTexts(Parts.TYPES, towerFiles(height, copies, components, "i"))
                .load("s" + height);
    }

    private static Map<String, String> towerFiles(int height, int copies, String components, String prefix) {
        Map<String, String> files = new HashMap<>();
        files.put("s1.xml", "<slice><entity name='e'>" + components + "</entity></slice>");
        for (int level = 2; level <= height; level++) {
            String below = "s" + (level - 1);
            files.put(
                    "s" + level + ".xml",
                    IntStream.range(0, copies)
                            .mapToObj(i -> "<instance name='" + prefix + i + "' slice='" + below + "'/>")
                            .collect(Collectors.joining("", "<slice>", "</slice>")));
        }
        return files;
    }

    private Turret turret(String side) {
        return instantiate(fleet.snapshot()).get("flagship/" + side + "/barrel", Turret.class);
    }
}
