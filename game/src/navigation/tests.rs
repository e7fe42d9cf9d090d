use super::NavigationMesh;
use crate::geometry::Vec3;

#[test]
fn a_path_turns_only_at_the_corner_that_is_in_its_way() {
    // Three squares in an L, round the corner at (1, 1).
    let corners = [
        (0, 0),
        (1, 0),
        (2, 0),
        (0, 1),
        (1, 1),
        (2, 1),
        (0, 2),
        (1, 2),
    ];
    let vertices = corners.map(|(x, z)| Vec3::new(x as f32, 0.0, z as f32));
    let triangles = vec![
        [0, 1, 4],
        [0, 4, 3],
        [1, 2, 5],
        [1, 5, 4],
        [3, 4, 7],
        [3, 7, 6],
    ];
    let east = (Vec3::new(1.9, 0.0, 0.5), 2);
    let north = (Vec3::new(0.5, 0.0, 1.9), 5);
    for up in [Vec3::y(), -Vec3::y()] {
        let mesh = NavigationMesh::new(&vertices, triangles.clone(), up);
        for (start, goal) in [(east, north), (north, east)] {
            let mut path = mesh.path(start, goal, 0.0);
            path.dedup();
            assert_eq!(path, [vertices[4], goal.0]);
            let wide = mesh.path(start, goal, 0.3);
            assert!(wide
                .iter()
                .all(|corner| (corner - vertices[4]).norm() > 0.299));
        }
        let west = (Vec3::new(0.1, 0.0, 0.6), 1);
        assert_eq!(mesh.path(east, west, 0.1), [west.0]);
    }
}
