"""Plays tanks in a pygame window: W, A, S and D drive, and a click aims and fires.

Run it as: python window.py URL
"""

import sys

import pygame

from vimp_host.client import Action, PollingClient

KEYS = {pygame.K_w: "forward", pygame.K_s: "back", pygame.K_a: "left", pygame.K_d: "right"}
SIZE, ZOOM = pygame.Vector2(960, 600), 4


def draw(screen, seen, corner):
    def pixel(x, y):
        return (pygame.Vector2(x, y) - corner) * ZOOM

    def placed(points, thing, angle):
        return [pixel(thing.x, thing.y) + pygame.Vector2(point).rotate_rad(angle) * ZOOM for point in points]

    screen.fill("gray15")
    for x, y, width, height in seen.map.walls[0]:
        pygame.draw.rect(screen, "slategray", (pixel(x, y), (width * ZOOM, height * ZOOM)))
    for crate in seen.all("crates"):
        spec = seen.map.crates[crate.id]
        outline = [(0, 0), (spec.width, 0), (spec.width, spec.height), (0, spec.height)]
        pygame.draw.polygon(screen, "tan4", placed(outline, crate, crate.angle))
    for tank in seen.all("tank"):
        color = "gray40" if not tank.health else "tomato" if tank in seen.enemies else "dodgerblue"
        pygame.draw.polygon(screen, color, placed([(4, 3), (4, -3), (-4, -3), (-4, 3)], tank, tank.angle))
        pygame.draw.line(screen, "white", *placed([(0, 0), (7, 0)], tank, tank.angle + tank.turret), 3)
    for shot in seen.all("shot"):
        pygame.draw.line(screen, "gold", pixel(shot.x, shot.y), pixel(shot.x2, shot.y2), 2)


def main(url):
    pygame.display.init()
    screen, clock = pygame.display.set_mode(SIZE), pygame.time.Clock()
    with PollingClient(url, "Pygame") as client:
        while not any(event.type == pygame.QUIT for event in pygame.event.get()):
            seen = client.poll()
            corner = pygame.Vector2(seen.camera.x, seen.camera.y) - SIZE / 2 / ZOOM
            keys = [name for code, name in KEYS.items() if pygame.key.get_pressed()[code]]
            pointer = corner + pygame.Vector2(pygame.mouse.get_pos()) / ZOOM
            client.act(Action(keys, aim=tuple(pointer) if pygame.mouse.get_pressed()[0] else None))
            draw(screen, seen, corner)
            pygame.display.set_caption(f"Health {seen.panel.get('health', 0)}, score {seen.score}")
            pygame.display.flip()
            clock.tick(60)


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
