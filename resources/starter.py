"""A toadstool."""  # This docstring is the object's description.

# Save this file and the window follows. Lengths are metres, angles are degrees; +Y is up and +Z is the front.
import builder_api as b


# Each line here becomes a control in the window, and a value that a game can set.
class Params(b.Params):
    height = b.slider(0.3, 0.1, 0.8, help="Of the stalk, in metres")
    capColor = b.color("#d1402f")


# Each function below is one part. All are optional, and each is rebuilt only when something that it read changes.
def mesh(p: Params) -> b.Mesh:
    stalk = b.lathe([(0, 0), (0.07, 0), (0.08, 0.04), (0.05, p.height), (0, p.height)])
    cap = b.lathe([(0, 0), (0.24, 0), (0.23, 0.05), (0.17, 0.12), (0.09, 0.16), (0, 0.17)]).translate(0, p.height, 0)
    rig = b.skeleton([b.joint("cap", at=(0, p.height, 0))])
    return b.combine([stalk.slot("stalk"), cap.slot("cap").bind(rig, "cap")])


# A colour, b.load_texture("textures/name.png") or a Material for each slot of the mesh.
def texture(p: Params) -> dict[str, b.Material]:
    return {"stalk": b.Material(color="#efe4cf"), "cap": b.Material(color=p.capColor, roughness=0.35)}


# Keys are {seconds: (x, y, z)}.
def animations() -> dict[str, b.Clip]:
    return {
        "nod": b.keys("cap", rotate={0: (0, 0, 0), 0.15: (0, 0, 14), 0.4: (0, 0, -8), 0.7: (0, 0, 0)}, ease="smooth")
    }


def particles() -> dict[str, b.Emitter]:
    return {"spores": b.emitter(count=80, attach="cap", area=(0.4, 0, 0.4), spread=180, speed=0.4, size=0.02)}


# Each signal gets a button and a key. An action plays once; b.state(...) stays on until it is stopped.
def triggers() -> dict[str, b.Trigger]:
    return {"poke": b.action(animation="nod", particles="spores")}
