package dev.replicheck.simnet.internal.loader;

import static org.objectweb.asm.Opcodes.*;

import dev.replicheck.simnet.internal.agent.Code;
import dev.replicheck.simnet.internal.agent.Hooks;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.commons.SerialVersionUIDAdder;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Rewrites one class of a program. Its monitors become the simulation's alone: real ones would be shared with other
 * processes, for a string constant say. Its handlers and loops learn to give way when its process ends.
 */
final class ProgramRewriter {
    /** Who defines the class. */
    enum Origin {
        /** The process's loader, from the class path. */
        OWN,
        /** The program, where it sees the process's classes. */
        BESIDE,
        /** The program, in a loader that does not stand on the process's. */
        APART
    }

    private final ClassPath classes;
    private final Hooks hooks;
    private final Origin origin;
    private final ClassNode type = new ClassNode();
    private final Hooks.Site site;
    private final StaticsRewriter statics;
    private final boolean resets;

    ProgramRewriter(ClassPath classes, Hooks hooks, Origin origin, byte[] bytes) {
        this.classes = classes;
        this.hooks = hooks;
        this.origin = origin;
        ClassReader reader = new ClassReader(bytes);
        boolean isRecord = "java/lang/Record".equals(reader.getSuperName());
        boolean versioned = origin == Origin.OWN
                && !isRecord
                && (reader.getAccess() & ACC_INTERFACE) == 0
                && classes.isSerializable(reader.getClassName());
        reader.accept(versioned ? keepingSerialVersion(type) : type, ClassReader.EXPAND_FRAMES);
        site = new Hooks.Site(
                type.name, false, (sub, base) -> classes.inherits(sub.equals(type.name) ? type.superName : sub, base));
        ClassFacts facts = classes.facts(type.name);
        resets = origin == Origin.OWN && facts != null && facts.resets();
        statics = new StaticsRewriter(type, facts, resets);
    }

    /** A class that declares no version gets one from its members, which are about to change. */
    private static ClassVisitor keepingSerialVersion(ClassVisitor next) {
        return new SerialVersionUIDAdder(ASM9, next) {
            @Override
            protected void addSVUID(long version) {
                int access = ACC_PRIVATE | ACC_STATIC | ACC_FINAL | ACC_SYNTHETIC;
                next.visitField(access, "serialVersionUID", "J", null, version);
            }
        };
    }

    byte[] rewrite() {
        // The first format in which code can name a class.
        type.version = (type.version & 0xffff) < V1_5 ? V1_5 : type.version;
        for (MethodNode method : type.methods) {
            if (method.instructions.size() > 0) {
                rewrite(method);
            }
        }
        statics.finish();
        if ((type.version & 0xffff) < V1_6) {
            type.methods.forEach(ProgramRewriter::dropFrames);
        }
        return Code.bytesOf(type, ClassWriter.COMPUTE_MAXS);
    }

    private void rewrite(MethodNode method) {
        if (method.name.equals("finalize") && method.desc.equals("()V") && (method.access & ACC_STATIC) == 0) {
            // The JVM would run it on a thread of its own, whenever it liked. It ignores an empty one.
            method.instructions = Code.of(new InsnNode(RETURN));
            method.tryCatchBlocks.clear();
            method.localVariables = null;
            method.visibleLocalVariableAnnotations = null;
            method.invisibleLocalVariableAnnotations = null;
            return;
        }
        SwitchPoints points = new SwitchPoints(method);
        List<JumpInsnNode> idleLoops = IdleLoops.in(method, this::fieldOf);
        Set<LabelNode> passed = Collections.newSetFromMap(new IdentityHashMap<>());
        InsnList code = method.instructions;
        boolean hasFrames = (type.version & 0xffff) > V1_6;
        statics.enterBlock();
        for (AbstractInsnNode instruction : code.toArray()) {
            if (instruction instanceof FrameNode || (instruction instanceof LabelNode && !hasFrames)) {
                statics.enterBlock();
            }
            if (instruction instanceof LabelNode label) {
                passed.add(label);
            } else if (instruction instanceof JumpInsnNode jump && passed.contains(jump.label)) {
                code.insertBefore(jump, Code.probe(idleLoops.contains(jump) ? "idleLoop" : "loop"));
            } else if (instruction.getOpcode() == MONITORENTER) {
                code.set(instruction, Code.probeOfObject("enterMonitor"));
            } else if (instruction.getOpcode() == MONITOREXIT) {
                code.set(instruction, Code.probeOfObject("exitMonitor"));
            } else if (instruction instanceof FieldInsnNode use) {
                rewriteUse(method, points, use);
            } else if (instruction instanceof MethodInsnNode call) {
                points.mark(call, classes.implementerOf(call.owner, call.name));
                if (call.getOpcode() != INVOKESTATIC
                        && Code.isHashCall(call.getOpcode(), call.owner, call.name, call.desc)) {
                    Code.filterHash(method, call);
                }
            } else if (instruction instanceof InvokeDynamicInsnNode dynamic) {
                Code.filterHash(dynamic);
            } else {
                points.markIfOnAnArray(instruction);
            }
            hooks.apply(site, method, instruction);
        }
        for (LabelNode handler : Code.handlers(method, true)) {
            Code.guardHandler(method, handler);
        }
        if ((method.access & ACC_SYNCHRONIZED) != 0) {
            method.access &= ~ACC_SYNCHRONIZED;
            InsnList enter = Code.of(Code.monitorOf(type.name, method), Code.probeOfObject("enterMonitor"));
            Code.around(method, enter, "exitInnermostMonitor");
        }
        if (loadsClasses(method)) {
            Code.around(
                    method,
                    Code.of(new VarInsnNode(ALOAD, 0), Code.probeOfObject("enterLoader")),
                    "exitInnermostMonitor");
            Code.around(method, Code.of(Code.probe("comeBackInside")), "goBackOutside");
        }
        if (method.name.equals("<clinit>") && !resets) {
            Code.around(method, Code.of(Code.probe("holdSwitches")), "allowSwitches");
        }
    }

    /** The JDK loads classes with the hooks off, and calls these methods meanwhile. */
    private boolean loadsClasses(MethodNode method) {
        return (method.name.equals("findClass") || method.name.equals("loadClass"))
                && (method.access & ACC_STATIC) == 0
                && site.inherits().test(type.name, "java/lang/ClassLoader");
    }

    private void rewriteUse(MethodNode method, SwitchPoints points, FieldInsnNode use) {
        FieldNode field = fieldOf(use);
        if (field == null) {
            return;
        }
        points.mark(use, field);
        ClassFacts declarer = classes.declarerOf(use.owner, use.name);
        // A class that the program loads itself may be another copy of one on the class path.
        if (declarer != null
                && (origin == Origin.OWN
                        || (origin == Origin.BESIDE && !declarer.name().equals(type.name)))) {
            statics.guard(method, use, declarer, field);
        }
    }

    /** Null for a field of the JDK, of a coverage agent, or of another class that has no file. */
    private @Nullable FieldNode fieldOf(FieldInsnNode use) {
        ClassFacts declarer = classes.declarerOf(use.owner, use.name);
        if (declarer != null) {
            return declarer.field(use.name);
        }
        return origin == Origin.OWN || !use.owner.equals(type.name)
                ? null
                : type.fields.stream()
                        .filter(field -> field.name.equals(use.name))
                        .findAny()
                        .orElse(null);
    }

    private static void dropFrames(MethodNode method) {
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
            if (instruction.getType() == AbstractInsnNode.FRAME) {
                method.instructions.remove(instruction);
            }
        }
    }
}
