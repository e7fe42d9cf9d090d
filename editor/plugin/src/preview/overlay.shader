(
    name: "SurefootOverlay",
    resources: [
        (
            name: "properties",
            kind: PropertyGroup([
                (name: "viewProjection", kind: Matrix4()),
                (name: "eye", kind: Vector3()),
                (name: "shift", kind: Vector2()),
                (name: "opacity", kind: Float()),
            ]),
            binding: 0
        ),
    ],
    passes: [
        (
            name: "Primary",
            vertex_shader:
                r#"
                    layout (location = 0) in vec3 vertexPosition;
                    layout (location = 1) in vec4 vertexColor;

                    out vec4 color;

                    void main()
                    {
                        color = vec4(vertexColor.rgb, vertexColor.a * properties.opacity);
                        // A little towards the eye, to stay in front of the surface that it lies on.
                        vec3 position = mix(vertexPosition, properties.eye, 0.004);
                        gl_Position = properties.viewProjection * vec4(position, 1.0);
                        gl_Position.xy += properties.shift * gl_Position.w;
                    }
                "#,
            fragment_shader:
                r#"
                    in vec4 color;

                    out vec4 FragColor;

                    void main()
                    {
                        FragColor = color;
                    }
                "#,
        )
    ]
)
