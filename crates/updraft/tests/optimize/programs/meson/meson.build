project('mixer', 'c', default_options: ['buildtype=release', 'libdir=lib'])

common = static_library('common', 'common.c', gnu_symbol_visibility: 'hidden')
mix = shared_library('mix', 'mix.c', link_with: common, version: '1.2.0', install: true)
executable('app', 'app.c', link_with: [mix, common], install: true, install_rpath: '$ORIGIN/../lib')
executable('tool', 'tool.c', install: true)
