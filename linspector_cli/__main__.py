from linspector_cli import main

main()
